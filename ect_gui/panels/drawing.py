"""What the panels draw with: pictures from arrays, plots in the window's colours, and a grid of figures."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy, QWidget

from ect_gui import theme
from tracker.lessons.figures import Figure

Widget = TypeVar("Widget", bound=QWidget)


def as_image(pixels: NDArray[np.uint8]) -> QImage:
    """A copy of RGB or RGBA pixels."""
    height, width, channels = pixels.shape
    kind = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_RGBA8888
    return QImage(pixels.tobytes(), width, height, width * channels, kind).copy()


def draw_fitted(painter: QPainter, room: QRectF, pixels: NDArray[np.uint8]) -> QRectF:
    """Draw a picture as large as it fits in the middle of `room`, and return where it is."""
    size = QSizeF(*pixels.shape[1::-1]).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    place = QRectF(QPointF(), size)
    place.moveCenter(room.center())
    # Much enlarged, a map's cells should stay cells.
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, size.width() < 3 * pixels.shape[1])
    painter.drawImage(place, as_image(pixels))
    return place


def small_font(widget: QWidget) -> QFont:
    font = QFont(widget.font())
    font.setPixelSize(11)
    return font


def note(text: str = "") -> QLabel:
    """Wrapped plain text that never makes its dock wider."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setMinimumWidth(1)
    return label


def named(widget: Widget, name: str) -> Widget:
    """For a control that has no label beside it."""
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    return widget


def narrow_combo(name: str, items: Sequence[str] = ()) -> QComboBox:
    combo = named(QComboBox(), name)
    combo.addItems(items)
    combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    # The window's keys must keep working after a choice is made.
    combo.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return combo


class Plots(pg.GraphicsLayoutWidget):
    """Plots that the mouse does not move."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(60, 40)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ci.setContentsMargins(0, 4, 6, 0)
        self.ci.setSpacing(4)
        self._axes: list[tuple[pg.AxisItem, str]] = []

    def sizeHint(self) -> QSize:
        return QSize(280, 150)

    def add(self, bottom: str, left: str) -> pg.PlotItem:
        plot = self.addPlot(enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.disableAutoRange()
        plot.getAxis("bottom").setHeight(30)
        self.name_axis(plot.getAxis("bottom"), bottom)
        self.name_axis(plot.getAxis("left"), left)
        return plot

    def name_axis(self, axis: pg.AxisItem, title: str) -> None:
        axis.enableAutoSIPrefix(False)
        axis.setStyle(tickFont=small_font(self), tickLength=3, maxTickLevel=1, hideOverlappingLabels=False)
        self._axes.append((axis, title))
        self.restyle()

    def restyle(self) -> None:
        colours = theme.colours()
        self.setBackground(colours.window)
        for axis, title in self._axes:
            axis.setPen(colours.muted)
            axis.setTextPen(colours.muted)
            axis.setLabel(title or None, **{"font-size": "11px", "color": colours.muted})


class Figures(QWidget):
    """Captioned pictures, in whichever grid shows them largest."""

    def __init__(self) -> None:
        super().__init__()
        self.figures: Sequence[Figure] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFont(small_font(self))

    def set_figures(self, figures: Sequence[Figure]) -> None:
        self.figures = figures
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, line = len(self.figures), self.fontMetrics().height() + 2
        if not count:
            return
        columns = max(
            range(1, count + 1),
            key=lambda n: min(self.width() / n, self.height() / math.ceil(count / n) - line),
        )
        width, height = self.width() / columns, self.height() / math.ceil(count / columns)
        with QPainter(self) as painter:
            for index, figure in enumerate(self.figures):
                cell = QRectF(index % columns * width, index // columns * height, width, height)
                place = draw_fitted(painter, cell.adjusted(3, 3, -3, -line), figure.picture)
                if figure.colour:
                    painter.setPen(QPen(QColor(figure.colour), 3))
                    painter.drawRect(place)
                painter.setPen(QColor(theme.colours().text))
                caption = self.fontMetrics().elidedText(
                    figure.caption, Qt.TextElideMode.ElideRight, int(width)
                )
                painter.drawText(
                    QRectF(cell.x(), place.bottom() + 2, width, line), Qt.AlignmentFlag.AlignCenter, caption
                )
