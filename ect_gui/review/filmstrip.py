"""The filmstrip: the grid of crops, and beside it the track's name and how much of it is approved."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QVBoxLayout, QWidget

from ect_gui.review.approval import ApprovalMeter
from ect_gui.review.cells import LEGEND
from ect_gui.review.grid import Grid
from ect_gui.views.widgets import button, label

if TYPE_CHECKING:
    from ect_gui.window import Window

_SIZE_SETTING = "filmstrip/size"
_USUAL_SIZE = 54
_LIST_WIDTH = 290


class Filmstrip(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._watched = window, False
        self._name, self.meter = label(name="heading"), ApprovalMeter(window)
        self._approve = QPushButton()
        self._approve.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._size = QSlider(Qt.Orientation.Horizontal)
        self._size.setRange(32, 160)
        self._size.setTracking(False)
        self._size.setValue(cast(int, window.settings.value(_SIZE_SETTING, _USUAL_SIZE, int)))
        self._size.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._size.setToolTip("The size of the crops")
        self.grid = Grid(window, self._size.value())
        self._lay_out()

        self._approve.clicked.connect(window.action("approve").trigger)
        self._size.valueChanged.connect(self._set_size)
        document = window.document
        for signal in (document.labels_changed, document.range_changed, window.theme_changed):
            signal.connect(lambda *_: self._catch_up())
        for signal in (document.selection_changed, document.indexed, window.tracking.stopped):
            signal.connect(self._start_over)
        document.frame_changed.connect(self._follow)

    def _lay_out(self) -> None:
        side = QWidget(toolTip=LEGEND)
        side.setFixedWidth(130)
        # Its controls are cut off rather than keep the dock from shrinking.
        side.setMinimumHeight(1)
        column = QVBoxLayout(side)
        column.setContentsMargins(10, 4, 8, 0)
        column.setSpacing(4)
        sizing = QHBoxLayout()
        sizing.addWidget(self._size)
        sizing.addWidget(button(self._window.action("review-layout")))
        for widget in (self._name, self.meter, self._approve):
            column.addWidget(widget)
        column.addLayout(sizing)
        column.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(side)
        row.addWidget(self.grid, 1)

    def watch(self, watched: bool) -> None:
        """Nothing is read or decoded while it is out of sight."""
        self._watched = watched
        self._start_over() if watched else self.grid.rest()

    def _start_over(self) -> None:
        self._catch_up()
        self._follow(self._window.document.frame)

    def _catch_up(self) -> None:
        if not self._watched:
            return
        document = self._window.document
        project, track = document.project, document.tracks.get(document.selected)  # type: ignore[arg-type]
        self._name.setText(track.name if track else "No object")
        self.meter.show_share(
            *(project.approval(track.id) if project and track else (0, 0)), with_counts=False
        )
        self._approve.setText(f"Approve {len(document.range):,}" if document.range else "Approve")
        self._approve.setToolTip(self._window.action("approve").toolTip())
        self._approve.setEnabled(track is not None)
        frames, shape = range(0), 1.0
        if project and track and document.video and (first := project.nearest_box(track.id, 0)):
            frames, shape = (
                project.span(track.id),
                first.box.w * document.video.pixel_aspect / max(first.box.h, 1),
            )
        self.grid.show_frames(frames, shape)

    def _follow(self, frame: int) -> None:
        if self._watched:
            # Keeping up with a run would decode every frame a second time.
            if not self._window.tracking.running:
                self.grid.reveal(frame)
            self.grid.repaint_soon()

    def _set_size(self, height: int) -> None:
        self._window.settings.setValue(_SIZE_SETTING, height)
        self.grid.set_cell_height(height)


def toggle_review_layout(window: "Window") -> None:
    """Put the other docks away and give the filmstrip most of the window; or bring them back."""
    workspace = window.workspace
    workspace.toggle_mode("review")
    if workspace.mode == "review":
        review, filmstrip = workspace.docks["review"], workspace.docks["filmstrip"]
        workspace.reveal("review")
        workspace.reveal("filmstrip")
        workspace.resizeDocks([filmstrip], [workspace.height() * 3 // 5], Qt.Orientation.Vertical)
        workspace.resizeDocks([review], [_LIST_WIDTH], Qt.Orientation.Horizontal)
