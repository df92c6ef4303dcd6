"""How boxes look. Everything here is in the canvas's own pixels, so lines keep their width at any zoom."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ect_gui import theme
from ect_gui.document import Document
from ect_gui.views.gestures import ghost, shown_boxes
from ect_gui.views.viewport import Viewport
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.labels.model import Annotation, Source
from tracker.labels.reader import TrackInfo

_SHADOW = QColor(0, 0, 0, 110)
_HANDLE = 3.5
# Under this size, the handles in the middle of the edges would hide the object.
_ROOMY = 44
# With more boxes than this, captions would hide the picture.
_MOST_CAPTIONS = 30


def outlines(
    painter: QPainter, rects: Sequence[QRectF], colour: str, strong: bool, dashed: bool = False
) -> None:
    """A dark edge keeps the line visible on footage of its own colour."""
    whole = [rect.toRect() for rect in rects]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(_SHADOW, 4 if strong else 1, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRects(whole if strong else [rect.adjusted(-1, -1, 1, 1) for rect in whole])
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colour), 2 if strong else 1, style, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRects(whole)


def all_boxes(
    painter: QPainter, document: Document, view: Viewport, hovered: int | None, dragged: int | None
) -> None:
    """Boxes that look alike are drawn in one call. The one being dragged is left out, and so are captions."""
    annotations, tracks, transform = document.boxes, document.tracks, view.transform
    rects = {
        key: transform.mapRect(QRectF(*box)) for key, box in shown_boxes(document).items() if key != dragged
    }
    strong = {document.selected, hovered, document.merging}
    looks: dict[tuple[bool, str, bool], list[QRectF]] = {}
    for key, rect in rects.items():
        looks.setdefault((key in strong, tracks[key].colour, annotations[key].occluded), []).append(rect)
    for is_strong, colour, occluded in sorted(looks):
        outlines(painter, looks[is_strong, colour, occluded], colour, is_strong, occluded)
    captioned = [key for key in rects if key in strong or len(rects) <= _MOST_CAPTIONS]
    for key in sorted(captioned, key=strong.__contains__) if dragged is None else ():
        if rects[key].intersects(QRectF(QPointF(), view.canvas)):
            text = caption(tracks[key], annotations[key], key in strong)
            tag(painter, rects[key].topLeft() - QPointF(0, 4 * (key in strong)), text, tracks[key].colour)
    if document.selected in rects and not tracks[document.selected].locked:
        handles(painter, rects[document.selected])
    if dragged is None and (last_seen := ghost(document)):
        outlines(painter, [view.on_canvas(last_seen)], "white", strong=False, dashed=True)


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
    metrics, canvas = painter.fontMetrics(), painter.device()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 260)
    width, height = metrics.horizontalAdvance(text) + 8, metrics.height() + 1
    left = min(max(round(corner.x()) - 1, 0), canvas.width() - width)
    plate, fill = QRectF(left, max(round(corner.y()) - height, 0), width, height), QColor(colour)
    painter.fillRect(plate, fill)
    painter.setPen(QColor("#14161a" if fill.lightnessF() > 0.45 else "white"))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def caption(track: TrackInfo, annotation: Annotation, in_full: bool) -> str:
    """In brief it is little more than the id, since a caption hides what lies above its box."""
    if annotation.source is Source.MANUAL:
        state = " ◆"
    elif annotation.approved:
        state = " ✓"
    elif in_full:
        state = (
            f" · {annotation.confidence:.0%}" if annotation.source is Source.TRACKED else " · interpolated"
        )
    else:
        state = "?" * (annotation.confidence < DOUBTFUL_BELOW)
    return f"{track.name if in_full else track.id}{state}"


def crosshair(painter: QPainter, point: QPointF, colour: str) -> None:
    canvas, x, y = painter.device(), round(point.x()), round(point.y())
    for shift, shade in ((1, QColor(0, 0, 0, 50)), (0, theme.faded(colour, 0.6))):
        painter.fillRect(0, y + shift, canvas.width(), 1, shade)
        painter.fillRect(x + shift, 0, 1, canvas.height(), shade)
