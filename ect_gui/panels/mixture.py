"""The background mixture: its weights now and over time, and what each component claims."""

from itertools import compress

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ect_gui import theme
from ect_gui.panels.drawing import Figures, Plots, as_image, narrow_combo
from ect_gui.panels.view import Links, View
from tracker.lessons.figures import SERIES, Figure, claimed, component_figures, series_colour
from tracker.lessons.history import Trend
from tracker.snapshot import Floats, Mixture, Part, Snapshot

_LEVELS, _COLUMNS = 120, 240


class MixtureView(View):
    title, parts, field = "Background mixture", Part.MIXTURE, "mixture"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.which = narrow_combo("What to show of the mixture", ["Weights", "Patches and claims"])
        self.which.activated.connect(self.choose_again)
        self.header.addWidget(self.which, 1)

        self._plots = Plots()
        self._now = self._plots.add("component", "weight")
        self._past = self._plots.add("frame", "")
        self._past.hideAxis("left")
        self._plots.ci.layout.setColumnStretchFactor(0, 6)
        self._plots.ci.layout.setColumnStretchFactor(1, 5)
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.8, pen=pg.mkPen(None))
        self._now.addItem(self.bars)
        self._now.setYRange(0, 1, padding=0)
        self._stack, self._cursor = pg.ImageItem(axisOrder="row-major"), pg.InfiniteLine()
        self._past.addItem(self._stack)
        self._past.addItem(self._cursor)
        self.patches = Figures()
        self.body.addWidget(self._plots, 1)
        self.body.addWidget(self.patches, 1)
        self._components = 0

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.mixture
        weights = self.which.currentIndex() == 0
        self._plots.setVisible(weights)
        self.patches.setVisible(not weights)
        if not weights:
            self._draw_claims(snapshot.mixture)
            return
        self._draw_now(snapshot.mixture.weights)
        if trend:
            self._draw_past(*trend.table(), snapshot.frame)

    def _draw_now(self, weights: Floats) -> None:
        numbers = range(1, len(weights) + 1)
        if len(weights) != self._components:
            self._components = len(weights)
            self.bars.setOpts(
                x=list(numbers), height=weights, brushes=[series_colour(n - 1) for n in numbers]
            )
            self._now.getAxis("bottom").setTicks([[(n, str(n)) for n in numbers[:: 1 + len(weights) // 8]]])
            self._now.setXRange(0.4, len(weights) + 0.6, padding=0)
        self.bars.setOpts(height=weights)

    def _draw_past(self, frames: list[int], weights: Floats, frame: int) -> None:
        span = QRectF(frames[0] - 0.5, 0, frames[-1] - frames[0] + 1, 1)
        self._stack.setImage(stacked(frames, weights), autoLevels=False, rect=span)
        self._past.setRange(span, padding=0)
        self._cursor.setPen(theme.colours().text)
        self._cursor.setPos(frame)

    def _draw_claims(self, mixture: Mixture) -> None:
        captions = (f"{index}: {weight:.2f}" for index, weight in enumerate(mixture.weights, 1))
        figures = compress(component_figures(mixture, captions), mixture.patches)
        self.patches.set_figures([Figure(claimed(mixture), "Claims"), *figures])

    def paint_overlay(self, painter: QPainter, snapshot: Snapshot) -> None:
        assert snapshot.mixture
        if self.which.currentIndex() == 1:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.setOpacity(0.55)
            painter.drawImage(QRectF(*snapshot.mixture.region), as_image(claimed(snapshot.mixture)))


def stacked(frames: list[int], weights: Floats) -> NDArray[np.uint8]:
    """A stacked area chart as a picture, which costs the same however long the run is."""
    times = np.linspace(frames[0], frames[-1], _COLUMNS)
    tops = np.array([np.interp(times, frames, top) for top in weights.cumsum(1).T[:-1]]).reshape(
        -1, 1, _COLUMNS
    )
    heights = (np.arange(_LEVELS)[:, None] + 0.5) / _LEVELS
    return SERIES[(heights > tops).sum(0) % len(SERIES)]
