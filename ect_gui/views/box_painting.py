"""How boxes look. Everything here is in the canvas's own pixels, so lines keep their width at any zoom."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ect_gui import theme
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.labels.model import Annotation, Source
from tracker.labels.reader import TrackInfo

_SHADOW = QColor(0, 0, 0, 110)
_HANDLE = 3.5
# Under this size, the handles in the middle of the edges would hide the object.
_ROOMY = 44


def outline(painter: QPainter, rect: QRectF, colour: str, strong: bool, dashed: bool = False) -> None:
    """A dark edge keeps the line visible on footage of its own colour."""
    width = 2 if strong else 1
    painter.setBrush(Qt.BrushStyle.NoBrush)
    whole = rect.toRect()
    if strong:
        painter.setPen(QPen(_SHADOW, 4, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(whole)
    else:
        painter.setPen(_SHADOW)
        painter.drawRect(whole.adjusted(-1, -1, 1, 1))
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colour), width, style, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(whole)


def handles(painter: QPainter, rect: QRectF) -> None:
    roomy = min(rect.width(), rect.height()) >= _ROOMY
    size = _HANDLE if roomy else _HANDLE - 1
    painter.setPen(QColor(20, 22, 26))
    painter.setBrush(QColor("white"))
    for across in (0, 0.5, 1):
        for down in (0, 0.5, 1):
            if (across, down).count(0.5) <= roomy:
                x, y = round(rect.x() + across * rect.width()), round(rect.y() + down * rect.height())
                painter.drawRect(QRectF(x - size - 0.5, y - size - 0.5, 2 * size, 2 * size))


def tag(painter: QPainter, corner: QPointF, text: str, colour: str) -> None:
    """A caption that stands on `corner`, and stays within the canvas."""
    metrics, canvas = painter.fontMetrics(), painter.window()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 260)
    width, height = metrics.horizontalAdvance(text) + 8, metrics.height() + 1
    left = min(max(round(corner.x()) - 1, 0), canvas.width() - width)
    plate, fill = QRectF(left, max(round(corner.y()) - height, 0), width, height), QColor(colour)
    painter.fillRect(plate, fill)
    painter.setPen(QColor("#14161a" if fill.lightnessF() > 0.45 else "white"))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def caption(track: TrackInfo, annotation: Annotation, in_full: bool) -> str:
    if annotation.source is Source.MANUAL:
        state = "◆"
    elif annotation.approved:
        state = "✓"
    elif in_full or annotation.confidence < DOUBTFUL_BELOW:
        state = f"{annotation.confidence:.0%}" if annotation.source is Source.TRACKED else "~"
    else:
        state = ""
    return f"{track.name if in_full else track.id} {state}".strip()


def crosshair(painter: QPainter, point: QPointF, colour: str) -> None:
    canvas, x, y = painter.window(), round(point.x()), round(point.y())
    for shift, shade in ((1, QColor(0, 0, 0, 50)), (0, theme.faded(colour, 0.6))):
        painter.fillRect(0, y + shift, canvas.width(), 1, shade)
        painter.fillRect(x + shift, 0, 1, canvas.height(), shade)
