"""Compressive Tracking's state: each feature's rectangles, and its two Gaussians."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import QLabel, QSpinBox

from ect_gui import theme
from ect_gui.panels.drawing import Plots, draw_fitted, named, small_font
from ect_gui.panels.tiles import Tiles
from ect_gui.panels.view import Links, View
from tracker.lessons.history import Trend
from tracker.lessons.stages import votes_of
from tracker.snapshot import Measurements, Part, Snapshot

ADDED, SUBTRACTED = "#ffd23f", "#ff4fd8"
OBJECT, BACKGROUND = "#12a877", "#e0603a"


def bells(state: Measurements, feature: int, points: int) -> tuple[NDArray, NDArray]:
    """Values, 2 x points, and their densities under the positive and the negative Gaussian."""
    mean, deviation = np.array([state.positive[feature], state.negative[feature]], float).T[..., None]
    spread = np.linspace(-3, 3, points)
    return mean + deviation * spread, np.exp(-(spread**2) / 2) / (deviation * np.sqrt(2 * np.pi))


def draw_rectangles(painter: QPainter, state: Measurements, feature: int, box: QRectF) -> None:
    height, width = state.patch.shape[:2]
    place = QTransform(box.width() / width, 0, 0, box.height() / height, box.x(), box.y())
    own = state.features == feature
    for rectangle, weight in zip(state.rectangles[own].tolist(), state.weights[own], strict=True):
        pen = QPen(QColor(ADDED if weight > 0 else SUBTRACTED), 1.5)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawRect(place.mapRect(QRectF(*rectangle)))


def legend(*entries: tuple[str, str]) -> QLabel:
    label = QLabel(
        " ".join(f'<span style="color: {colour}">■</span>&nbsp;{name}' for name, colour in entries)
    )
    label.setFont(small_font(label))
    label.setMinimumWidth(1)
    return label


class FeaturesView(View):
    """Every feature, small."""

    title, parts, field = "Measurements", Part.MEASUREMENTS, "measurements"
    _state: Measurements

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.header.addWidget(
            legend(("added", ADDED), ("subtracted", SUBTRACTED)), 1, Qt.AlignmentFlag.AlignRight
        )
        self.tiles = Tiles(QSize(112, 44), self._paint)
        self.tiles.setToolTip(
            "Each feature's rectangles, its two Gaussians and its vote. Click one to enlarge it."
        )
        self.tiles.clicked.connect(lambda index: links.feature_chosen.emit(index.row()))
        self.body.addWidget(self.tiles, 1)

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.measurements
        self._state, self._votes = snapshot.measurements, votes_of(snapshot.measurements)
        self.tiles.set_count(len(self._votes))

    def _paint(self, painter: QPainter, room: QRectF, feature: int) -> None:
        state, chart = self._state, room.adjusted(room.height() + 4, 13, 0, 0)
        painter.drawText(QPointF(chart.x(), room.y() + 10), f"{feature + 1}: {self._votes[feature]:+.1f}")
        values, densities = bells(state, feature, 15)
        low, high = min(values.min(), state.values[feature]), max(values.max(), state.values[feature])
        across = chart.width() / (high - low)
        x = chart.x() + float((state.values[feature] - low) * across)
        painter.drawLine(QLineF(x, chart.top(), x, chart.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, xs, ys in zip((OBJECT, BACKGROUND), values, densities / densities.max(), strict=True):
            painter.setPen(QColor(colour))
            painter.drawPath(
                pg.arrayToQPath(chart.x() + (xs - low) * across, chart.bottom() - ys * chart.height())
            )
        box = draw_fitted(painter, QRectF(room.x(), room.y(), room.height(), room.height()), state.patch)
        draw_rectangles(painter, state, feature, box)


class GaussiansView(View):
    """One feature, large, with its rectangles on the picture."""

    title, parts, field = "One measurement", Part.MEASUREMENTS, "measurements"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.feature = named(QSpinBox(minimum=1), "The feature's number")
        self.feature.valueChanged.connect(self.choose_again)
        links.feature_chosen.connect(self._choose)
        self.header.addWidget(self.feature)
        self.header.addWidget(
            legend(("object", OBJECT), ("background", BACKGROUND)), 1, Qt.AlignmentFlag.AlignRight
        )
        plots = Plots()
        self._plot = plots.add("value (thousands of grey levels)", "density")
        self.curves = [
            pg.PlotCurveItem(pen=c, brush=f"{c}50", fillLevel=0, antialias=True) for c in (OBJECT, BACKGROUND)
        ]
        self._value = pg.InfiniteLine()
        for item in (*self.curves, self._value):
            self._plot.addItem(item)
        self.body.addWidget(plots, 1)

    def _choose(self, feature: int) -> None:
        self.feature.setValue(feature + 1)

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.measurements
        state = snapshot.measurements
        self.feature.setMaximum(len(state.values))
        feature = self.feature.value() - 1
        values, densities = bells(state, feature, 41)
        values, densities, value = values / 1000, densities * 1000, float(state.values[feature]) / 1000
        for curve, xs, ys in zip(self.curves, values, densities, strict=True):
            curve.setData(xs, ys)
        self._value.setPen(theme.colours().text)
        self._value.setPos(value)
        self._plot.setRange(
            xRange=(min(values.min(), value), max(values.max(), value)), yRange=(0, densities.max())
        )

    def paint_overlay(self, painter: QPainter, snapshot: Snapshot) -> None:
        assert snapshot.measurements
        draw_rectangles(painter, snapshot.measurements, self.feature.value() - 1, QRectF(*snapshot.box))
