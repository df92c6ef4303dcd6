"""The picture with its docks around it."""

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QTabWidget, QWidget

Area = Qt.DockWidgetArea

_AREAS = {
    "left": Area.LeftDockWidgetArea,
    "right": Area.RightDockWidgetArea,
    "bottom": Area.BottomDockWidgetArea,
}
_SIDE_WIDTH = 310
# Raise it when docks get other first places, so that a stored layout does not keep them in the old ones.
_LAYOUT = 1


class Workspace(QMainWindow):
    """A window within the window, so that the docks go away with the picture when nothing is open."""

    def __init__(self, canvas: QWidget, menu: QMenu) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.docks: dict[str, QDockWidget] = {}
        self._menu = menu
        self._showing: set[QDockWidget] = set()
        self._first_layout: QByteArray | None = None
        self._saved: object = None
        self._put_away: QByteArray | None = None
        # The name of the arrangement that stands in for the usual one.
        self.mode: str | None = None
        self.setCentralWidget(canvas)
        option = QMainWindow.DockOption
        self.setDockOptions(option.AllowNestedDocks | option.AllowTabbedDocks | option.GroupedDragging)
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._tidy = QTimer(self, singleShot=True, interval=0)
        self._tidy.timeout.connect(self._drop_double_titles)

    def add_dock(
        self, name: str, title: str, widget: QWidget, area: str, tab_with: str | None, visible: bool
    ) -> QDockWidget:
        dock = self.docks[name] = QDockWidget(title, self)
        dock.setObjectName(name)
        dock.setWidget(widget)
        dock.visibilityChanged.connect(lambda shown: self._note_showing(dock, shown))
        dock.dockLocationChanged.connect(lambda _: self._tidy.start())
        self.addDockWidget(_AREAS[area], dock)
        if tab_with is not None:
            self.tabifyDockWidget(self.docks[tab_with], dock)
            self.docks[tab_with].raise_()
        if not visible:
            dock.hide()
        entry = dock.toggleViewAction()
        entry.triggered.connect(lambda shown: dock.raise_() if shown else None)
        self._menu.addAction(entry)
        return dock

    def is_showing(self, dock: QDockWidget) -> bool:
        return dock in self._showing

    def reveal(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def start_layout(self, saved: object) -> None:
        """Take the layout to come back to. It is applied when there is first a picture to lay out."""
        self._saved = saved

    def saved_layout(self) -> object:
        return self._saved if self._first_layout is None else self._put_away or self.saveState(_LAYOUT)

    def reset_layout(self) -> None:
        self._put_away = self.mode = None
        if self._first_layout is not None:
            self.restoreState(self._first_layout, _LAYOUT)
            self._share_out()

    def toggle_mode(self, mode: str) -> None:
        """Put the docks away; or, if this mode already has, bring them back."""
        if self._put_away is not None and self.mode == mode:
            self._restore(self._put_away)
            self._put_away = self.mode = None
            return
        self._put_away, self.mode = self._put_away or self.saveState(_LAYOUT), mode
        for dock in self.docks.values():
            dock.hide()

    def showEvent(self, event: QShowEvent) -> None:
        if self._first_layout is None:
            self._first_layout = self.saveState(_LAYOUT)
            if not (isinstance(self._saved, QByteArray) and self._restore(self._saved)):
                QTimer.singleShot(0, self, self._share_out)

    def _restore(self, layout: QByteArray) -> bool:
        """Twice: the first time, the docks' sizes do not yet allow for their tabs and titles."""

        def again() -> None:
            self._drop_double_titles()
            self.restoreState(layout, _LAYOUT)

        QTimer.singleShot(0, self, again)
        return self.restoreState(layout, _LAYOUT)

    def _share_out(self) -> None:
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        objects, timeline = self.docks["objects"], self.docks["timeline"]
        self.resizeDocks([objects], [max(_SIDE_WIDTH, self.width() // 5)], across)
        self.resizeDocks([timeline], [self.height() * 2 // 9], down)
        for first, way, length, lead in (
            (objects, down, self.height(), 1.15),
            (timeline, across, self.width(), 1.8),
        ):
            area = self.dockWidgetArea(first)
            others = [dock for dock in self._showing - {first} if self.dockWidgetArea(dock) == area]
            share = length / (lead + len(others))
            self.resizeDocks([first, *others], [round(lead * share), *[round(share)] * len(others)], way)

    def _note_showing(self, dock: QDockWidget, shown: bool) -> None:
        (self._showing.add if shown else self._showing.discard)(dock)
        self._tidy.start()

    def _drop_double_titles(self) -> None:
        """A dock's tab already names it."""
        for dock in self.docks.values():
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            blank = dock.titleBarWidget()
            if tabbed and blank is None:
                dock.setTitleBarWidget(QWidget(dock))
            elif not tabbed and blank is not None:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()
