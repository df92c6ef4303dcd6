"""A ruler to scrub on, and a lane for each track."""

import math

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from ect_gui import theme
from ect_gui.document import Document
from ect_gui.views import lanes
from tracker.labels.history import Change
from tracker.labels.reader import Outline, TrackInfo

_NAMES = 132
_RULER = 22
_PAD = 10
_WIDEST_FRAME = 24
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Timeline(QAbstractScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._zoom = 1.0
        # Only the lanes in view are kept.
        self._outlines: dict[int, Outline] = {}
        self._images: dict[int, tuple[object, QImage]] = {}
        self._range_from: int | None = None
        self._scrubbing = False
        self._changed: dict[int, range] = {}
        self._gathering = QTimer(self, singleShot=True, interval=200)
        self._gathering.timeout.connect(self._show_changes)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(_RULER + lanes.HEIGHT)
        self.verticalScrollBar().setSingleStep(lanes.HEIGHT)
        document.opened.connect(self._start)
        document.indexed.connect(self._lay_out)
        document.labels_changed.connect(self._take_change)
        document.frame_changed.connect(self._reveal_frame)
        document.selection_changed.connect(self._reveal_track)
        document.range_changed.connect(self.viewport().update)

    def sizeHint(self) -> QSize:
        return QSize(700, 140)

    @property
    def _width(self) -> int:
        return max(self.viewport().width() - _NAMES - 2 * _PAD, 1)

    @property
    def _scale(self) -> float:
        return self._zoom * self._width / self._document.frame_count

    @property
    def _first(self) -> int:
        return self.horizontalScrollBar().value()

    def x_of(self, frame: float) -> float:
        """Where a frame's cell begins."""
        return _NAMES + _PAD + (frame - self._first) * self._scale

    def frame_at(self, x: float) -> int:
        frame = math.floor(self._first + (x - _NAMES - _PAD) / self._scale)
        return min(max(frame, 0), self._document.frame_count - 1)

    def zoom(self, factor: float, about: int | None = None) -> None:
        about = self._document.frame if about is None else about
        x = self.x_of(about)
        self._zoom = max(
            min(self._zoom * factor, _WIDEST_FRAME * self._document.frame_count / self._width), 1
        )
        self._lay_out()
        self.horizontalScrollBar().setValue(round(about - (x - _NAMES - _PAD) / self._scale))

    def _start(self) -> None:
        self._zoom, self._outlines, self._images = 1.0, {}, {}
        self._lay_out()

    def _lay_out(self) -> None:
        in_view, height = int(self._document.frame_count / self._zoom), self.viewport().height() - _RULER
        self.horizontalScrollBar().setRange(0, self._document.frame_count - in_view)
        self.horizontalScrollBar().setPageStep(in_view)
        self.horizontalScrollBar().setSingleStep(max(in_view // 20, 1))
        self.verticalScrollBar().setRange(0, len(self._document.tracks) * lanes.HEIGHT - height)
        self.verticalScrollBar().setPageStep(height)
        self.viewport().update()

    def _take_change(self, change: Change) -> None:
        """An edit shows at once. A run's many small changes are gathered, since a lane is slow to draw."""
        for track, frames in change.boxes.items():
            known = self._changed.get(track, frames)
            self._changed[track] = range(min(known.start, frames.start), max(known.stop, frames.stop))
        if not change.by_run:
            self._show_changes()
        elif not self._gathering.isActive():
            self._gathering.start()

    def _show_changes(self) -> None:
        project = self._document.project
        while self._changed:
            track, frames = self._changed.popitem()
            self._images.pop(track, None)
            if project is not None and track in self._outlines:
                fresh = project.outline(track, frames)
                self._outlines[track] = lanes.patched(self._outlines[track], frames, fresh)
        self._lay_out()

    def _reveal_frame(self, frame: int) -> None:
        bar = self.horizontalScrollBar()
        if not bar.value() <= frame < bar.value() + bar.pageStep():
            bar.setValue(frame - bar.pageStep() // 2)
        self.viewport().update()

    def _reveal_track(self) -> None:
        if self._document.selected is not None:
            bar, top = (
                self.verticalScrollBar(),
                list(self._document.tracks).index(self._document.selected) * lanes.HEIGHT,
            )
            bar.setValue(min(max(bar.value(), top + lanes.HEIGHT - bar.pageStep()), top))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, point = event.angleDelta(), event.position()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or (point.y() < _RULER and turn.y()):
            self.zoom(1.4 ** (turn.y() / 120), self.frame_at(point.x()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.horizontalScrollBar().event(event)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        document, point = self._document, event.position()
        lane = int(point.y() - _RULER + self.verticalScrollBar().value()) // lanes.HEIGHT
        if point.y() >= _RULER and lane < len(document.tracks):
            document.select(list(document.tracks)[lane])
        selecting = (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            or event.button() == Qt.MouseButton.RightButton
        )
        self._range_from = self.frame_at(point.x()) if selecting else None
        self._scrubbing = point.x() >= _NAMES
        if self._scrubbing:
            if document.range and self.frame_at(point.x()) not in document.range:
                document.select_range(None)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._scrubbing:
            return
        frame = self.frame_at(event.position().x())
        self._document.go_to(frame)
        if self._range_from is not None:
            self._document.select_range(range(min(frame, self._range_from), max(frame, self._range_from) + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(colours.base))
            self._paint_lanes(painter)
            painter.fillRect(0, 0, area.width(), _RULER, QColor(colours.window))
            painter.fillRect(_NAMES - 1, _RULER, 1, area.height(), QColor(colours.line))
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            frames = self._document.range
            words = f"Range {frames[0]}–{frames[-1]}" if frames else "Shift+drag: range"
            painter.setPen(QColor(colours.text if frames else colours.muted))
            painter.drawText(QRectF(_PAD, 0, _NAMES, _RULER), _LEFT, words)
            painter.setClipRect(area.adjusted(_NAMES, 0, 0, 0))
            self._paint_ruler(painter)
            self._paint_position(painter)

    def _paint_lanes(self, painter: QPainter) -> None:
        document, colours, scrolled = self._document, theme.colours(), self.verticalScrollBar().value()
        first = scrolled // lanes.HEIGHT
        in_view = list(document.tracks.values())[first : first + self.viewport().height() // lanes.HEIGHT + 1]
        for gone in self._outlines.keys() - {track.id for track in in_view}:
            del self._outlines[gone]
            self._images.pop(gone, None)
        for row, track in enumerate(in_view, first):
            top = _RULER + row * lanes.HEIGHT - scrolled
            if track.id == document.selected:
                painter.fillRect(0, top, self.viewport().width(), lanes.HEIGHT, QColor(colours.selection))
            painter.setOpacity(0.4 if track.hidden else 1)
            painter.fillRect(_PAD, top + 6, 3, lanes.HEIGHT - 12, QColor(track.colour))
            painter.setPen(QColor(colours.text))
            name = painter.fontMetrics().elidedText(track.name, Qt.TextElideMode.ElideMiddle, _NAMES - 26)
            painter.drawText(QRectF(_PAD + 10, top, _NAMES, lanes.HEIGHT), _LEFT, name)
            painter.drawImage(_NAMES, top, self._lane(track))
            painter.setOpacity(1)

    def _lane(self, track: TrackInfo) -> QImage:
        assert self._document.project is not None
        if track.id not in self._outlines:
            self._outlines[track.id] = self._document.project.outline(track.id)
        view = self._first - _PAD / self._scale, self._scale, self._width + 2 * _PAD, self.devicePixelRatioF()
        look = view, track.colour, theme.colours()
        if track.id not in self._images or self._images[track.id][0] != look:
            self._images[track.id] = look, lanes.draw(self._outlines[track.id], track.colour, *view)
        return self._images[track.id][1]

    def _paint_ruler(self, painter: QPainter) -> None:
        steps = (size * 10**power for power in range(10) for size in (1, 2, 5))
        step = next(step for step in steps if step * self._scale >= 70)
        painter.setPen(QColor(theme.colours().muted))
        for frame in range(self._first // step * step, self.frame_at(self.viewport().width()) + 1, step):
            x = round(self.x_of(frame + 0.5))
            painter.fillRect(x, 6, 1, _RULER - 6, QColor(theme.colours().line))
            width = painter.fontMetrics().horizontalAdvance(str(frame))
            if abs(x + 4 + width / 2 - self.x_of(self._document.frame + 0.5)) > width + 10:
                painter.drawText(QRectF(x + 4, 0, 70, _RULER), _LEFT, str(frame))

    def _paint_position(self, painter: QPainter) -> None:
        document, accent, height = self._document, theme.colours().accent, self.viewport().height()
        if frames := document.range:
            left, right = self.x_of(frames.start), self.x_of(frames.stop)
            painter.fillRect(QRectF(left, 0, max(right - left, 1), height), theme.faded(accent, 0.25))
        x = round(self.x_of(document.frame + 0.5))
        painter.fillRect(x, _RULER - 4, 1, height, QColor(accent))
        width = painter.fontMetrics().horizontalAdvance(str(document.frame)) + 12
        plate = QRectF(min(max(x - width / 2, _NAMES), self.viewport().width() - width), 3, width, _RULER - 6)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(accent))
        painter.drawRoundedRect(plate, 4, 4)
        painter.setPen(QColor("white"))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, str(document.frame))
