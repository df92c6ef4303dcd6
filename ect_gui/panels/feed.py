"""Keeps the panels that can be seen up to date, and asks nothing for the others."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDockWidget

from ect_gui.panels.drawing import Plots
from ect_gui.panels.states import States
from ect_gui.panels.view import Links, Panel, Showing, View
from tracker.snapshot import Part, Snapshot
from tracker.threads import IS_SMALL_CPU

if TYPE_CHECKING:
    from ect_gui.window import Window

# Redrawing more often takes time from the tracker, and from stepping.
_WHILE_TRACKING_MS, _OTHERWISE_MS = 500 if IS_SMALL_CPU else 200, 70
_BETWEEN_PANELS_MS = 15
_SETTLE_MS = 300


class Feed(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.links, self.states = Links(self), States(window)
        self.docks: dict[Panel, QDockWidget] = {}
        self._window = window
        self._presented: dict[Panel, Showing] = {}
        self._painted: list[tuple[View, Snapshot]] = []
        self._due: dict[Panel, Showing] = {}
        self._next = QTimer(self, singleShot=True, interval=_BETWEEN_PANELS_MS)
        self._next.timeout.connect(self._present_one)
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self.refresh)
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(lambda: self.recompute(asked=False))

        document, tracking = window.document, window.tracking
        for signal in (
            *(document.opened, document.frame_changed, document.selection_changed, document.labels_changed),
            *(tracking.started, tracking.stopped, self.states.arrived),
        ):
            signal.connect(self._soon)
        tracking.parts_wanted = self.parts
        window.canvas.add_overlay(self._paint_overlays)
        window.theme_changed.connect(self._restyle)
        self.links.frame_chosen.connect(document.go_to)
        self.links.overlay_changed.connect(window.canvas.update)
        self.links.recompute_asked.connect(self.recompute)

    def add(self, name: str, panel: Panel, **placing: object) -> QDockWidget:
        dock = self.docks[panel] = self._window.add_dock(name, panel.windowTitle(), panel, **placing)  # type: ignore[arg-type]
        panel.windowTitleChanged.connect(dock.setWindowTitle)
        dock.visibilityChanged.connect(self._soon)
        return dock

    def seen(self) -> list[Panel]:
        return [panel for panel, dock in self.docks.items() if self._window.is_showing(dock)]

    def parts(self) -> Part:
        return reduce(or_, (panel.parts for panel in self.seen()), Part.NONE)

    def recompute(self, asked: bool = True) -> None:
        if parts := self.parts():
            self.states.recompute(parts, asked)
            self.refresh()
        if asked and not parts:
            self._window.tell("No panel is open; show one from View > Panels.")
        elif asked and self.states.record(self._window.document.frame) is None:
            self._window.tell("No tracker made the selected object's box on this frame.")

    def _soon(self) -> None:
        self._settled.start()
        if not self._redraw.isActive():
            self._redraw.start(_WHILE_TRACKING_MS if self._window.tracking.running else _OTHERWISE_MS)

    def refresh(self) -> None:
        showings = {panel: self.states.showing(panel.parts) for panel in self.seen()}
        self._due = {
            panel: new for panel, new in showings.items() if _differs(new, self._presented.get(panel))
        }
        self._present_one()

    def _present_one(self) -> None:
        """A panel at a time, so that a key that is pressed meanwhile waits for one redraw at most."""
        if self._due:
            panel, showing = self._due.popitem()
            self._presented[panel] = showing
            panel.present(showing)
            self._next.start()
        elif _identities(self._overlays()) != _identities(self._painted):
            self._window.canvas.update()

    def _overlays(self) -> list[tuple[View, Snapshot]]:
        """Only the state of the very frame on the screen is drawn over it."""
        if (shown := self._window.document.shown) is None:
            return []
        views = filter(None, (panel.view for panel in self.seen()))
        states = ((view, self.states.exactly(shown.number, view.parts)) for view in views)
        return [(view, snapshot) for view, snapshot in states if snapshot and getattr(snapshot, view.field)]

    def _paint_overlays(self, painter: QPainter) -> None:
        self._painted = self._overlays()
        for view, snapshot in self._painted:
            painter.save()
            view.paint_overlay(painter, snapshot)
            painter.restore()

    def _restyle(self) -> None:
        for plots in self._window.findChildren(Plots):
            plots.restyle()
        self._presented.clear()
        self._soon()


def _differs(new: Showing, old: Showing | None) -> bool:
    """Snapshots hold arrays, so they are compared by identity."""
    return old is None or new.snapshot is not old.snapshot or new[1:] != old[1:]


def _identities(overlays: list[tuple[View, Snapshot]]) -> list[tuple[View, int]]:
    return [(view, id(snapshot)) for view, snapshot in overlays]
