"""The boxes of compared trackers, and the true one, on the picture."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tracker.box import Box
from tracker.lessons.choices import short_name
from tracker.lessons.comparison import Trace

Line = Qt.PenStyle


def paint_rivals(
    painter: QPainter, frame: int, traces: Sequence[tuple[Trace, str]], truth: Mapping[int, Box]
) -> None:
    """Lines and names keep their size on the screen at any zoom."""
    to_screen = painter.transform()
    painter.resetTransform()
    if frame in truth:
        for pen in (QPen(QColor("black"), 2), QPen(QColor("white"), 2, Line.DotLine)):
            painter.setPen(pen)
            painter.drawRect(to_screen.mapRect(QRectF(*truth[frame])))
    tags: list[QRectF] = []
    for trace, colour in traces:
        if frame not in trace.frames:
            continue
        row = trace.frames.index(frame)
        box = to_screen.mapRect(QRectF(*trace.boxes[row]))
        painter.setPen(QPen(QColor(colour), 2, Line.DashLine if trace.lost[row] else Line.SolidLine))
        painter.drawRect(box)
        name = f" {short_name(trace.choice)}{' (lost)' if trace.lost[row] else ''} "
        tag = QRectF(box.bottomLeft(), painter.fontMetrics().size(0, name))
        while any(tag.intersects(other) for other in tags):
            tag.translate(0, tag.height())
        tags.append(tag)
        painter.fillRect(tag, QColor(colour))
        painter.setPen(QColor("black"))
        painter.drawText(tag, name)
