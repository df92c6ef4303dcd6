"""A view shows one part of a snapshot. A panel holds a view for each kind of tracker that it can explain."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from ect_gui.panels.drawing import note, small_font
from ect_gui.views.widgets import show_text
from tracker.lessons.history import Trend
from tracker.snapshot import Part, Snapshot


class Showing(NamedTuple):
    """What the panels are to show: a snapshot, or the reason why there is none."""

    snapshot: Snapshot | None = None
    trend: Trend | None = None
    # Which frame the snapshot is of, or why there is none.
    message: str = ""
    can_recompute: bool = False


class Links(QObject):
    """What a person asks for in one panel, for the window or another panel to do."""

    frame_chosen = Signal(int)
    feature_chosen = Signal(int)
    overlay_changed = Signal()
    recompute_asked = Signal()


class View(QWidget):
    title: ClassVar[str]
    parts: ClassVar[Part]
    # The snapshot's field that it cannot do without.
    field: ClassVar[str]

    def __init__(self, links: Links) -> None:
        super().__init__()
        self.links = links
        self._showing = Showing()
        self.caption = QLabel()
        self.caption.setFont(small_font(self))
        self.header = QHBoxLayout()
        self.header.addWidget(self.caption)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(6, 4, 6, 2)
        self.body.setSpacing(3)
        self.body.addLayout(self.header)

    def present(self, showing: Showing) -> None:
        self._showing = showing
        show_text(self.caption, showing.message)
        self.redraw()

    def redraw(self) -> None:
        if self._showing.snapshot:
            self.draw(self._showing.snapshot, self._showing.trend)

    def choose_again(self) -> None:
        """For a control that changes the overlay too."""
        self.redraw()
        self.links.overlay_changed.emit()

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        raise NotImplementedError

    def paint_overlay(self, painter: QPainter, snapshot: Snapshot) -> None:
        """Draw on the picture of the snapshot's frame, in its pixels."""


class Panel(QWidget):
    """Shows the first of its views whose part the snapshot has. A view is built when it is first needed."""

    def __init__(self, links: Links, kinds: Sequence[type[View]], purpose: str) -> None:
        super().__init__()
        self.kinds, self.purpose, self._links = kinds, purpose, links
        self.setWindowTitle(kinds[0].title)
        self.view: View | None = None
        self._views: dict[type[View], View] = {}
        self.message = note()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.recompute = QPushButton("Recompute")
        self.recompute.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.recompute.clicked.connect(links.recompute_asked)
        self._empty = QWidget()
        column = QVBoxLayout(self._empty)
        column.addStretch()
        column.addWidget(self.message)
        column.addWidget(self.recompute, alignment=Qt.AlignmentFlag.AlignCenter)
        column.addStretch()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._empty)
        self.setMinimumSize(150, 70)
        self.present(Showing())

    def sizeHint(self) -> QSize:
        return QSize(300, 190)

    @property
    def parts(self) -> Part:
        return Part(sum({kind.parts.value for kind in self.kinds}))

    def present(self, showing: Showing) -> None:
        snapshot = showing.snapshot
        kind = next((kind for kind in self.kinds if getattr(snapshot, kind.field, None)), None)
        if kind is None:
            self.view = None
            reason = (
                "This tracker has nothing to show here; ECT, ELDA and CT have."
                if snapshot
                else showing.message
            )
            self.message.setText(reason or self.purpose)
            self.recompute.setVisible(showing.can_recompute and not snapshot)
        else:
            if kind not in self._views:
                self._views[kind] = kind(self._links)
                self._stack.addWidget(self._views[kind])
            self.view = self._views[kind]
            self.view.present(showing)
            self.setWindowTitle(kind.title)
        self._stack.setCurrentWidget(self.view or self._empty)
