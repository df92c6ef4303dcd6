"""Approving boxes, and showing how many are."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from ect_gui import theme
from ect_gui.views.widgets import label
from tracker.labels import Project, edits

if TYPE_CHECKING:
    from ect_gui.window import Window


def approve(window: "Window", approved: bool) -> None:
    """The selected track's boxes in the selected range, or else on this frame."""
    document = window.document
    track, frames = document.selected, document.frames
    if track is None:
        return

    def change(project: Project) -> None:
        before = project.approval(track)[0]
        edits.approve(project, track, frames, approved)
        checked, total = project.approval(track)
        if not (changed := abs(checked - before)):
            window.tell("No box here is waiting for approval." if approved else "No box here was approved.")
            return
        boxes = f"{changed:,} box{'es' * (changed != 1)}"
        done = f"Approved {boxes}" if approved else f"Withdrew approval from {boxes}"
        window.tell(f"{done}. {project.tracks[track].name} is {percent(checked, total)} approved.")
        document.select_range(None)

    document.edit(change)


def percent(checked: int, total: int) -> str:
    """Rounded down, so that 100% means every box."""
    return f"{100 * checked // max(total, 1)}%"


class ApprovalMeter(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.text, self._bar = label(), QProgressBar(textVisible=False, maximum=1000)
        self.text.setMinimumWidth(1)
        self.setToolTip("A box that you drew counts as approved.")
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(4)
        rows.addWidget(self.text)
        rows.addWidget(self._bar)
        window.theme_changed.connect(self._tint)
        self._tint()

    def _tint(self) -> None:
        self._bar.setStyleSheet(f"QProgressBar::chunk {{ background: {theme.colours().good} }}")

    def show_share(self, checked: int, total: int, with_counts: bool = True) -> None:
        counts = f"  ·  {checked:,} of {total:,} boxes" if with_counts else ""
        self.text.setText(f"{percent(checked, total)} approved{counts}" if total else "No boxes yet")
        self._bar.setValue(1000 * checked // max(total, 1))
