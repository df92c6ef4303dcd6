"""Where the picture lies in the canvas, and the geometry of grabbing and dragging a box."""

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

from tracker.box import Box

# Which edges a drag moves, across and down: -1 the left or top, 1 the right or bottom. (0, 0) moves the box.
Grip = tuple[int, int]
MOVE: Grip = (0, 0)

_MARGIN = 6
_MOST_ZOOM = 40.0
# In pixels of the screen, so that an edge is as easy to hit at any zoom.
_REACH = 8


@dataclass
class Viewport:
    picture: QSizeF = field(default_factory=lambda: QSizeF(1, 1))
    pixel_aspect: float = 1.0
    canvas: QSizeF = field(default_factory=lambda: QSizeF(1, 1))
    # None fits the picture, whatever the canvas's size.
    zoom: float | None = None
    centre: QPointF = field(default_factory=QPointF)

    @property
    def fitting_scale(self) -> float:
        across = (self.canvas.width() - 2 * _MARGIN) / (self.picture.width() * self.pixel_aspect)
        return max(min(across, (self.canvas.height() - 2 * _MARGIN) / self.picture.height()), 0.001)

    @property
    def scale(self) -> float:
        return self.zoom or self.fitting_scale

    @property
    def transform(self) -> QTransform:
        """From the picture's pixels to the canvas's."""
        centre = self.centre if self.zoom else QRectF(QPointF(), self.picture).center()
        return (
            QTransform.fromTranslate(self.canvas.width() / 2, self.canvas.height() / 2)
            .scale(self.scale * self.pixel_aspect, self.scale)
            .translate(-centre.x(), -centre.y())
        )

    def on_canvas(self, box: Box) -> QRectF:
        return self.transform.mapRect(QRectF(*box))

    def on_picture(self, point: QPointF) -> QPointF:
        return self.transform.inverted()[0].map(point)

    def zoom_to(self, scale: float, about: QPointF) -> None:
        """Keep what lies under a point of the canvas there."""
        held = self.on_picture(about)
        self.zoom = (
            None
            if abs(scale / self.fitting_scale - 1) < 0.05
            else min(max(scale, self.fitting_scale / 2), _MOST_ZOOM)
        )
        self.look_at(self.centre + held - self.on_picture(about))

    def pan(self, by: QPointF) -> None:
        centre = self.on_picture(QRectF(QPointF(), self.canvas).center() - by)
        self.zoom = self.scale
        self.look_at(centre)

    def look_at(self, point: QPointF) -> None:
        self.centre = self.within(point)

    def within(self, point: QPointF) -> QPointF:
        return QPointF(
            min(max(point.x(), 0), self.picture.width()), min(max(point.y(), 0), self.picture.height())
        )

    def drawn(self, start: QPointF, end: QPointF) -> Box:
        """The box between two points of the picture, cut to it."""
        return Box(*QRectF(self.within(start), self.within(end)).normalized().getRect())  # type: ignore[misc]

    def dragged(self, box: Box, grip: Grip, by: QPointF) -> Box:
        """A moved box may hang over the picture's edge, but not leave it."""
        x, w = _dragged(box.x, box.w, grip[0], grip == MOVE, by.x(), self.picture.width())
        y, h = _dragged(box.y, box.h, grip[1], grip == MOVE, by.y(), self.picture.height())
        return Box(x, y, w, h)


def _dragged(
    start: float, size: float, edge: int, whole: bool, by: float, limit: float
) -> tuple[float, float]:
    low, high = start + by * (whole or edge < 0), start + size + by * (whole or edge > 0)
    if edge:
        low, high = (
            (max(low, min(start, 0)), high) if edge < 0 else (low, min(high, max(start + size, limit)))
        )
    size = max(abs(high - low), 1)
    return min(max(min(low, high), 1 - size), limit - 1), size


def grip_at(rect: QRectF, point: QPointF) -> Grip | None:
    """A small box keeps its middle for moving: its edges are then taken from outside."""
    if not rect.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(point):
        return None
    return _edge(rect.left(), rect.right(), point.x()), _edge(rect.top(), rect.bottom(), point.y())


def _edge(low: float, high: float, at: float) -> int:
    inside = min(_REACH - 2, (high - low) / 5)
    return -1 if at < low + inside else 1 if at > high - inside else 0
