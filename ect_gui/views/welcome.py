"""What the window shows when nothing is open: how to begin, and the recent files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from ect_gui.app import NAME
from ect_gui.icons import application_icon
from ect_gui.views.widgets import label, no_mnemonics

if TYPE_CHECKING:
    from ect_gui.window import Window

_WIDTH = 690
_RECENT_SHOWN = 4
_STEPS = (
    ("Draw", "Drag", "Drag a box around an object on any frame."),
    ("Track", "T", "The tracker follows it, and stops if it loses it."),
    ("Correct", "G", "Fix a box, and fill the frames between your boxes."),
)


class Welcome(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.setObjectName("welcome")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        page = QWidget()
        page.setFixedWidth(_WIDTH)
        column = QVBoxLayout(page)
        column.setSpacing(22)
        column.addLayout(self._heading())
        column.addLayout(self._buttons())
        steps = QHBoxLayout()
        steps.setSpacing(12)
        for number, step in enumerate(_STEPS, 1):
            steps.addWidget(_card(number, *step), 1)
        column.addLayout(steps)
        self._recent = QVBoxLayout()
        self._recent.setSpacing(0)
        column.addLayout(self._recent)
        outer = QVBoxLayout(self)
        outer.addStretch(2)
        outer.addWidget(page, alignment=Qt.AlignmentFlag.AlignHCenter)
        outer.addStretch(3)
        self._menu = window.menus.menu("File/Open Recent")
        self._menu.aboutToShow.connect(self._fill_menu)
        window.document.opened.connect(self._list_recent)
        self._list_recent()

    def _heading(self) -> QHBoxLayout:
        logo = label()
        logo.setPixmap(application_icon().pixmap(64))
        words = QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(label(NAME, "title"))
        words.addWidget(
            label("Label objects in video with a tracker's help. Your work is saved as you go.", muted=True)
        )
        row = QHBoxLayout()
        row.setSpacing(16)
        row.addWidget(logo)
        row.addLayout(words, 1)
        return row

    def _buttons(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(8)
        for name, text in (
            ("open", "Open a Video…"),
            ("open-folder", "Open Images…"),
            ("demo", "Try the Demo"),
        ):
            button = QPushButton(text)
            button.setProperty("primary", name == "open")
            button.setMinimumHeight(34)
            button.clicked.connect(self._window.action(name).trigger)
            row.addWidget(button)
        row.addSpacing(6)
        row.addWidget(label("or drop a file here", muted=True), 1)
        return row

    def _open(self, path: Path) -> None:
        self._window.spawn(self._window.open(path))

    def _list_recent(self) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        recent = self._window.preferences.recent[:_RECENT_SHOWN]
        if recent:
            heading = label("Recent", "heading")
            heading.setContentsMargins(0, 0, 0, 6)
            self._recent.addWidget(heading)
        for path in recent:
            name, folder = (
                self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDTH // 2 - 30)
                for text in (path.name, str(path.parent))
            )
            button = QPushButton(no_mnemonics(name))
            button.setObjectName("recent")
            button.clicked.connect(lambda _=False, path=path: self._open(path))
            inside = QHBoxLayout(button)
            inside.setContentsMargins(0, 0, 8, 0)
            inside.addWidget(label(folder, muted=True), alignment=Qt.AlignmentFlag.AlignRight)
            self._recent.addWidget(button)

    def _fill_menu(self) -> None:
        self._menu.clear()
        for path in self._window.preferences.recent:
            self._menu.addAction(no_mnemonics(str(path)), partial(self._open, path))
        if self._menu.isEmpty():
            self._menu.addAction("None yet").setEnabled(False)


def _card(number: int, title: str, key: str, text: str) -> QFrame:
    card = QFrame()
    card.setObjectName("card")
    top = QHBoxLayout()
    top.addWidget(label(f"{number}  {title}", "heading"), 1)
    top.addWidget(label(key, "key"))
    words = label(text, muted=True)
    words.setWordWrap(True)
    words.setAlignment(Qt.AlignmentFlag.AlignTop)
    words.setFixedHeight(words.heightForWidth(_WIDTH // 3 - 50))
    column = QVBoxLayout(card)
    column.setContentsMargins(14, 12, 14, 12)
    column.setSpacing(8)
    column.addLayout(top)
    column.addWidget(words)
    return card
