"""The picture and its boxes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from ect_gui import theme
from ect_gui.document import Document
from ect_gui.views import box_painting, gestures
from ect_gui.views.gestures import Drag, Target
from ect_gui.views.viewport import MOVE, Viewport
from ect_gui.workers.frames import image_of

Button, Key, Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape

# From this zoom on, pixels are shown as squares.
_SHARP_ZOOM = 6


class Canvas(QWidget):
    mode_changed = Signal()
    resized = Signal()

    def __init__(self, document: Document, menu: QMenu) -> None:
        super().__init__()
        self.view = Viewport()
        # Whether the next drag, or the next two clicks, make a new object wherever they fall.
        self.armed = False
        self.following = False
        self.brightness, self.contrast = 0.0, 1.0
        self._document, self._menu = document, menu
        self._overlays: list[Callable[[QPainter], None]] = []
        self._adjusted: QImage | None = None
        self._pointer: QPointF | None = None
        self._redrawing = False
        self._drag: Drag | None = None
        self._pan_from: QPointF | None = None
        self._panned = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 200)
        document.opened.connect(self._start)
        document.shown_changed.connect(self._show_frame)
        document.selection_changed.connect(self._keep_up)
        document.labels_changed.connect(lambda _: self.update())

    def sizeHint(self) -> QSize:
        return QSize(1000, 560)

    @property
    def busy(self) -> bool:
        return self.armed or self._drag is not None

    def add_overlay(self, paint: Callable[[QPainter], None]) -> None:
        """`paint` draws in the picture's pixels, over the picture and under the boxes."""
        self._overlays.append(paint)

    def arm(self, armed: bool) -> None:
        self.armed, self._drag = armed, None
        if armed:
            self._document.steered.emit()
        self.mode_changed.emit()
        self.update()

    def zoom(self, factor: float) -> None:
        self.view.zoom_to(self.view.scale * factor, self._pointer or QRectF(self.rect()).center())
        self._keep_up()

    def fit(self) -> None:
        self.view.zoom = None
        self.update()

    def zoom_to_object(self) -> None:
        if annotation := self._document.annotation:
            rect = self.view.on_canvas(annotation.box)
            self.zoom(0.6 * min(self.width() / rect.width(), self.height() / rect.height()))
            self.view.look_at(QPointF(*annotation.box.centre))

    def set_following(self, following: bool) -> None:
        self.following = following
        if following and self.view.zoom is None:
            self.zoom_to_object()
        self._keep_up()

    def adjust(self, brightness: float, contrast: float) -> None:
        """Change how the picture is shown. Trackers and exports still get it as it is."""
        self.brightness, self.contrast = brightness, contrast
        self._show_frame()

    def _start(self) -> None:
        if video := self._document.video:
            self.view = Viewport(QSizeF(video.width, video.height), video.pixel_aspect, QSizeF(self.size()))
        self.arm(False)

    def _show_frame(self) -> None:
        self._adjusted = None
        if self._document.shown is not None and (self.brightness, self.contrast) != (0, 1):
            import cv2

            levels = (np.arange(256) - 128) * self.contrast + 128 + 255 * self.brightness
            table = levels.clip(0, 255).astype(np.uint8)
            self._adjusted = image_of(np.asarray(cv2.LUT(self._document.shown.picture, table)))
        self._keep_up()

    def _keep_up(self) -> None:
        document = self._document
        if self.following and self._drag is None and document.selected in document.boxes:
            self.view.look_at(QPointF(*document.boxes[document.selected].box.centre))
        self.update()

    def _target(self, point: QPointF) -> Target:
        if self._drag is not None:
            return self._drag.target
        if self.armed or self._redrawing:
            return Target(None if self.armed else self._document.selected)
        return gestures.target_at(self._document, self.view, point)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.canvas = QSizeF(self.size())
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._pointer = event.position()
        self.zoom(1.25 ** (event.angleDelta().y() / 120))

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._redrawing:
            self._redrawing = False
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        document, point = self._document, event.position()
        self._redrawing = bool(event.modifiers() & Key.ShiftModifier)
        if event.button() != Button.LeftButton or event.modifiers() & Key.ControlModifier:
            self._pan_from, self._panned = point, False
        elif document.shown is not None and self._drag is None:
            # Hold the picture that the user sees, even if a later one was on its way.
            document.steered.emit()
            self._drag = Drag(self._target(point), document.shown.number, self.view.on_picture(point))
            document.present(document.shown)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = point = event.position()
        self._redrawing = bool(event.modifiers() & Key.ShiftModifier)
        if self._pan_from is not None:
            if self._panned or (point - self._pan_from).manhattanLength() > 3:
                self.view.pan(point - self._pan_from)
                self._pan_from, self._panned = point, True
        elif self._drag is not None:
            self._drag.move(self.view, point)
        self.setCursor(
            Cursor.ClosedHandCursor if self._pan_from is not None else _cursor(self._target(point))
        )
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self._pan_from = None
            if not self._panned and event.button() == Button.RightButton:
                self._select_at(event.position(), cycle=False)
                self._menu.popup(event.globalPosition().toPoint())
        elif self._drag is not None:
            self._drag.move(self.view, event.position())
            # When armed, a click sets one corner and the next click the other.
            if self._drag.box is not None or not self.armed:
                self._finish(self._drag, event.position())

    def _finish(self, drag: Drag, point: QPointF) -> None:
        document, box = self._document, drag.result
        if drag.box is None:
            self._select_at(point, cycle=True)
        elif box is not None and drag.target.track is None:
            document.add_object(drag.frame, box)
        elif box is not None and drag.target.track is not None:
            document.select(drag.target.track)
            document.correct(drag.target.track, drag.frame, box)
        self.arm(False)

    def _select_at(self, point: QPointF, cycle: bool) -> None:
        """Where boxes overlap, each click takes the next."""
        document = self._document
        under = gestures.boxes_under(document, self.view, point)
        if document.selected in under:
            document.select(under[(under.index(document.selected) + cycle) % len(under)])
        elif under or (cycle and self._target(point).box is None):
            document.select(next(iter(under), None))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().canvas))
            if (shown := self._document.shown) is None:
                return
            painter.setTransform(self.view.transform)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.view.scale < _SHARP_ZOOM)
            painter.drawImage(0, 0, shown.image if self._adjusted is None else self._adjusted)
            for paint in self._overlays:
                painter.save()
                painter.setClipRect(shown.image.rect())
                paint(painter)
                painter.restore()
            painter.resetTransform()
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.88)
            painter.setFont(font)
            target = None if self._pointer is None else self._target(self._pointer)
            hovered = target.track if target and target.box else None
            dragged = self._drag.target.track if self._drag and self._drag.box else None
            box_painting.all_boxes(painter, self._document, self.view, hovered, dragged)
            self._paint_gesture(painter, target)

    def _paint_gesture(self, painter: QPainter, target: Target | None) -> None:
        if target is None or self._pointer is None or self._pan_from is not None:
            return
        track = None if target.track is None else self._document.tracks.get(target.track)
        colour = track.colour if track else "white"
        if target.box is None:
            box_painting.crosshair(painter, self._pointer, colour)
        if self._drag is not None and (box := self._drag.box) is not None:
            rect = self.view.on_canvas(box)
            box_painting.outlines(painter, [rect], colour, strong=False)
            box_painting.tag(painter, rect.topLeft() - QPointF(0, 4), f"{box.w:.0f} × {box.h:.0f}", colour)
        elif target.box is None and track is not None:
            box_painting.tag(painter, self._pointer + QPointF(12, -8), f"Draw {track.name}", colour)


def _cursor(target: Target) -> Qt.CursorShape:
    across, down = target.grip
    if target.box is None:
        return Cursor.CrossCursor
    if target.grip == MOVE:
        return Cursor.SizeAllCursor
    if across and down:
        return Cursor.SizeFDiagCursor if across == down else Cursor.SizeBDiagCursor
    return Cursor.SizeHorCursor if across else Cursor.SizeVerCursor
