"""A track's lane in the timeline, drawn a column of pixels at a time so that its length does not matter."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ect_gui import theme
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.labels.reader import Outline
from tracker.labels.schema import INTERPOLATED, MANUAL, OUTSIDE

HEIGHT = 22
# The rows of the bar, and of the strip under it that shows what is approved or doubtful.
_TOP, _BOTTOM = 4, 16
_STRIP = slice(17, 20)
_MIDDLE = (_TOP + _BOTTOM) // 2
# Keyframes closer than this many pixels, on average, are not drawn one by one.
_CROWDED = 5


def patched(outline: Outline, frames: range, fresh: Outline) -> Outline:
    """An outline with its rows on some frames replaced."""
    start, stop = np.searchsorted(outline.frames, [frames.start, frames.stop])
    parts = (np.concatenate([old[:start], new, old[stop:]]) for old, new in zip(outline, fresh, strict=True))
    return Outline._make(parts)


def draw(outline: Outline, colour: str, first: float, scale: float, width: int, ratio: float) -> QImage:
    """`first` is the frame at the left edge, and `scale` the pixels to a frame."""
    pixels = _bar(outline, colour, first + np.arange(width + 1) / scale)
    image = QImage(pixels.data, width, HEIGHT, QImage.Format.Format_RGBA8888)
    image = image.scaled(round(width * ratio), round(HEIGHT * ratio))
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for source, mark in ((MANUAL, _diamond), (OUTSIDE, _cross)):
            places = ((outline.frames[outline.sources == source] + 0.5 - first) * scale).round()
            places = np.unique(places[(places >= 0) & (places <= width)])
            if len(places) < 8 or np.ptp(places) > _CROWDED * len(places):
                for x in places:
                    mark(painter, float(x))
    return image


def _bar(outline: Outline, colour: str, edges: np.ndarray) -> np.ndarray:
    """Height is confidence, a thin line is interpolation, and stripes are occlusion."""
    pixels = np.zeros((HEIGHT, len(edges) - 1, 4), np.uint8)
    boxes = Outline(*(column[outline.sources != OUTSIDE] for column in outline))
    frames = np.floor(edges)
    starts = np.searchsorted(boxes.frames, frames[:-1])
    stops = np.searchsorted(boxes.frames, np.maximum(frames[1:], frames[:-1] + 1))

    def count(values: np.ndarray) -> np.ndarray:
        sums = np.concatenate([[0], np.cumsum(values)])
        return sums[stops] - sums[starts]

    total, checked = stops - starts, boxes.approved | (boxes.sources == MANUAL)
    present = total > 0
    thin = 2 * count(boxes.sources == INTERPOLATED) > total
    confidence = count(boxes.percent_confidence) / np.maximum(total, 1) / 100
    rows, columns = np.ogrid[:HEIGHT, : len(total)]
    bar = present & np.where(thin, abs(rows + 0.5 - _MIDDLE) < 2, (rows >= _TOP) & (rows < _BOTTOM))
    filled = thin | (rows >= _BOTTOM - confidence * (_BOTTOM - _TOP) - 0.5)
    striped = (count(boxes.occluded) > 0) & ((rows + columns) % 5 < 2)
    pixels[..., :3] = _rgba(colour)[:3]
    pixels[..., 3] = bar * np.where(filled & ~striped, 205, 60)
    doubtful = count(~checked & (boxes.percent_confidence < 100 * DOUBTFUL_BELOW)) > 0
    pixels[_STRIP, present & (count(checked) == total) & (count(boxes.approved) > 0)] = _rgba(
        theme.colours().good
    )
    pixels[_STRIP, doubtful & ~thin] = _rgba(theme.colours().danger)
    return pixels


def _rgba(colour: str) -> tuple[int, int, int, int]:
    value = QColor(colour)
    return value.red(), value.green(), value.blue(), 255


def _diamond(painter: QPainter, x: float) -> None:
    painter.setPen(QPen(QColor(theme.colours().base), 1.2))
    painter.setBrush(QColor(theme.colours().text))
    corners = ((-5.5, 0), (0, -5.5), (5.5, 0), (0, 5.5))
    painter.drawPolygon([QPointF(x + across, _MIDDLE + down) for across, down in corners])


def _cross(painter: QPainter, x: float) -> None:
    painter.setPen(QPen(QColor(theme.colours().text), 1.6, c=Qt.PenCapStyle.RoundCap))
    for way in (-3, 3):
        painter.drawLine(QPointF(x - 3, _MIDDLE - way), QPointF(x + 3, _MIDDLE + way))
