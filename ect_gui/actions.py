"""Rows that describe menu entries and keys, and the menus that are built from them."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from ect_gui.icons import icon

if TYPE_CHECKING:
    from ect_gui.window import Window

MENUS = ("File", "Edit", "Object", "Go", "Track", "Review", "View", "Learn", "Help")


class Needs(Enum):
    NOTHING = auto()
    VIDEO = auto()
    TRACK = auto()


@dataclass(frozen=True)
class Row:
    # One of `MENUS`, or a path such as "View/Theme".
    menu: str
    name: str
    text: str
    # A function of the window, which may be async.
    run: Callable[["Window"], object]
    keys: Sequence[str] = ()
    needs: Needs = Needs.VIDEO
    checked: Callable[["Window"], bool] | None = None
    icon: str | None = None


class Actions:
    def __init__(self, window: "Window") -> None:
        self.rows: dict[str, Row] = {}
        self.actions: dict[str, QAction] = {}
        self._window = window
        self._menus: dict[str, QMenu] = {}
        for name in MENUS:
            self.menu(name)

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            menu = self._menus[path] = QMenu(title, self._window)
            if parent:
                self.menu(parent).insertMenu(self._end_of(parent), menu)
            else:
                self._window.menuBar().addMenu(menu)
            menu.aboutToShow.connect(self.refresh)
        return self._menus[path]

    def add(self, rows: Iterable[Row]) -> None:
        """Add rows as one group in each of their menus."""
        rows = list(rows)
        for top in {row.menu.partition("/")[0] for row in rows}:
            self.menu(top).insertSeparator(self._end_of(top))
        for row in rows:
            action = QAction(row.text, self._window)
            keys = [row.keys] if isinstance(row.keys, str) else row.keys
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setCheckable(row.checked is not None)
            action.setIconVisibleInMenu(False)
            if keys:
                key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setToolTip(f"{row.text.rstrip('…')}  ({key})")
            action.triggered.connect(lambda _=False, row=row: self._run(row))
            self.menu(row.menu).insertAction(self._end_of(row.menu), action)
            self._window.addAction(action)
            self.rows[row.name], self.actions[row.name] = row, action

    def refresh(self) -> None:
        document = self._window.document
        has = {
            Needs.NOTHING: True,
            Needs.VIDEO: document.video is not None,
            Needs.TRACK: document.selected is not None,
        }
        for name, row in self.rows.items():
            self.actions[name].setEnabled(has[row.needs])
            if row.checked is not None:
                self.actions[name].setChecked(has[row.needs] and bool(row.checked(self._window)))

    def tint_icons(self) -> None:
        for name, row in self.rows.items():
            if row.icon:
                self.actions[name].setIcon(icon(row.icon))

    def _end_of(self, menu: str) -> QAction:
        """The entry that new ones go before, so that Close and Quit stay last in the File menu."""
        entries = self.menu(menu).actions()
        close = self.actions.get("close")
        return entries[entries.index(close) - 1] if close in entries else None  # type: ignore[return-value]

    def _run(self, row: Row) -> None:
        result = row.run(self._window)
        if inspect.iscoroutine(result):
            self._window.spawn(result)
        if row.checked is not None:
            self.refresh()
