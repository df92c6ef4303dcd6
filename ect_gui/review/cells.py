"""One cell of the filmstrip. Its marks mean what they mean in the timeline."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ect_gui import theme
from ect_gui.review.crops import Crop
from tracker.filling.review import DOUBTFUL_BELOW, REASONS
from tracker.formats.selection import is_checked
from tracker.labels.model import Annotation, Source

_STRIP = 4
LEGEND = (
    "The bar under a crop is its confidence: red if doubtful, green once approved.\n"
    "A diamond is a keyframe, a dotted box was interpolated, and a dashed one is occluded.\n"
    "Click to go to a frame. Drag or Shift+click to select a range, and press A to approve it."
)


def describe(frame: int, annotation: Annotation | None) -> str:
    if annotation is None:
        return f"Frame {frame}: no box"
    facts = [
        "keyframe"
        if annotation.source is Source.MANUAL
        else f"{annotation.source}, {annotation.confidence:.0%}",
        "approved" if annotation.approved else annotation.doubt and REASONS[annotation.doubt].lower(),
        annotation.occluded and "occluded",
    ]
    return f"Frame {frame}: {', '.join(fact for fact in facts if fact)}"


def paint_box(
    painter: QPainter, cell: QRect, annotation: Annotation, crop: Crop | None, region: QRectF, colour: str
) -> None:
    """`region` is the part of the picture that the cell stands for."""
    colours = theme.colours()
    painter.fillRect(cell, QColor(colours.raised))
    if crop is not None:
        onto = QTransform().translate(cell.x(), cell.y())
        onto.scale(cell.width() / region.width(), cell.height() / region.height())
        onto.translate(-region.x(), -region.y())
        painter.setClipRect(cell)
        painter.drawImage(onto.mapRect(crop.region), crop.image)
        painter.setClipping(False)
        style = Qt.PenStyle.DotLine if annotation.source is Source.INTERPOLATED else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(colour), 1, Qt.PenStyle.DashLine if annotation.occluded else style))
        painter.drawRect(onto.mapRect(QRectF(*annotation.box)).toRect().adjusted(0, 0, -1, -1))

    strip = QRect(cell.left(), cell.bottom() + 1 - _STRIP, cell.width(), _STRIP)
    if is_checked(annotation):
        painter.fillRect(strip, QColor(colours.good))
    else:
        tint = colours.danger if annotation.confidence < DOUBTFUL_BELOW else colours.muted
        painter.fillRect(strip, QColor(colours.base))
        painter.fillRect(strip, theme.faded(tint, 0.4))
        strip.setWidth(round(cell.width() * annotation.confidence))
        painter.fillRect(strip, QColor(tint))
    if annotation.source is Source.MANUAL:
        _diamond(painter, QPointF(cell.right() - 6, cell.top() + 7))


def paint_absence(painter: QPainter, cell: QRect) -> None:
    painter.fillRect(cell, QColor(theme.colours().base))
    painter.setPen(QColor(theme.colours().line))
    painter.drawRect(cell.adjusted(0, 0, -1, -1))


def paint_number(painter: QPainter, cell: QRect, frame: int) -> None:
    tag = QRect(cell.left(), cell.top(), painter.fontMetrics().horizontalAdvance(str(frame)) + 5, 12)
    painter.fillRect(tag, QColor(0, 0, 0, 160))
    painter.setPen(QColor("white"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, str(frame))


def _diamond(painter: QPainter, centre: QPointF) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor("black"), 1.2))
    painter.setBrush(QColor("white"))
    painter.drawPolygon([centre + QPointF(*corner) for corner in ((-5, 0), (0, -5), (5, 0), (0, 5))])
    painter.restore()
