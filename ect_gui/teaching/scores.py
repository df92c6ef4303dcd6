"""A comparison against the truth: IoU over time, and the success plot."""

from collections.abc import Mapping, Sequence

import pyqtgraph as pg

from ect_gui import theme
from ect_gui.panels.drawing import Plots
from tracker.box import Box
from tracker.evaluation.metrics import OVERLAP_THRESHOLDS, success_curve
from tracker.lessons.comparison import Trace


class ScorePlots(Plots):
    def __init__(self) -> None:
        super().__init__()
        self.over_time = self.add("frame", "IoU")
        self.nextRow()
        self.success = self.add("IoU threshold", "share over it")
        self.success.setRange(xRange=(0, 1), yRange=(0, 1))
        self.success.getAxis("bottom").setTickSpacing(0.2, 0.2)
        self._cursor = pg.InfiniteLine()

    def draw(self, traces: Sequence[tuple[Trace, str]], truth: Mapping[int, Box]) -> None:
        """Each trace comes with its colour."""
        self.over_time.clear()
        self.success.clear()
        self.over_time.addItem(self._cursor)
        for trace, colour in traces:
            frames, overlap = trace.against(truth)
            if frames:
                self.over_time.plot(frames, overlap, pen=colour, antialias=True)
                self.success.plot(
                    OVERLAP_THRESHOLDS, success_curve(overlap), pen=pg.mkPen(colour, width=2), antialias=True
                )
                self.over_time.setRange(xRange=(trace.frames[0], trace.frames[-1]), yRange=(0, 1))

    def mark(self, frame: int) -> None:
        self._cursor.setPen(theme.colours().muted)
        self._cursor.setPos(frame)
