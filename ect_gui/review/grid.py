"""The selected track's frames as a grid. Only the cells in view exist, so its length does not matter."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from ect_gui import theme
from ect_gui.review import cells
from ect_gui.review.crops import Crops, Key, region_of

if TYPE_CHECKING:
    from ect_gui.window import Window

_GAP = 3
_NARROWEST = 0.6
_NUMBER_EVERY = 10
_REPAINT_MS = 60


class Grid(QAbstractScrollArea):
    def __init__(self, window: "Window", height: int) -> None:
        super().__init__()
        self._window, self._document = window, window.document
        self._height, self._shape = height, 1.0
        self.frames = range(0)
        self.crops: Crops | None = None
        self._columns = 1
        self._pressed: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(60, 30)
        # A bar that came and went would change the number of columns, and so itself.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._repaint = QTimer(self, singleShot=True, interval=_REPAINT_MS)
        self._repaint.timeout.connect(self.viewport().update)
        window.document.closing.connect(self._stop_cropping)

    def show_frames(self, frames: range, shape: float) -> None:
        """Cells take the object's shape, its width over its height, so that more of them fit."""
        self.frames, self._shape = frames, min(max(shape, _NARROWEST), 1 / _NARROWEST)
        self._arrange()

    def set_cell_height(self, height: int) -> None:
        self._height = height
        self._arrange()
        self.reveal(self._document.frame)

    def repaint_soon(self) -> None:
        if not self._repaint.isActive():
            self._repaint.start()

    def rest(self) -> None:
        if self.crops is not None:
            self.crops.want([])

    def reveal(self, frame: int) -> None:
        if frame in self.frames and self._pressed is None:
            cell, bar, height = self.cell(frame), self.verticalScrollBar(), self.viewport().height()
            if cell.top() < 0 or cell.bottom() >= height:
                rows_above = max(0, height // self._pitch - 1) // 2
                bar.setValue(bar.value() + (cell.top() - _GAP) // self._pitch - rows_above)

    @property
    def _pitch(self) -> int:
        return self._height + _GAP

    @property
    def _width(self) -> int:
        return round(self._height * self._shape)

    def cell(self, frame: int) -> QRect:
        row, column = divmod(frame - self.frames.start, self._columns)
        top = (row - self.verticalScrollBar().value()) * self._pitch
        return QRect(_GAP + column * (self._width + _GAP), _GAP + top, self._width, self._height)

    def _frame_at(self, point: QPoint) -> int:
        """It may lie outside `frames`."""
        column = min(max(point.x() - _GAP // 2, 0) // (self._width + _GAP), self._columns - 1)
        row = self.verticalScrollBar().value() + (point.y() - _GAP // 2) // self._pitch
        return self.frames.start + row * self._columns + column

    def _arrange(self) -> None:
        """The bar counts rows, not pixels, which for a long video would overflow it."""
        bar, size = self.verticalScrollBar(), self.viewport().size()
        first = bar.value() * self._columns
        self._columns = max(1, (size.width() - _GAP) // (self._width + _GAP))
        page = max(1, (size.height() - _GAP) // self._pitch)
        bar.setRange(0, max(0, -(-len(self.frames) // self._columns) - page))
        bar.setPageStep(page)
        bar.setValue(first // self._columns)
        self.repaint_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.reveal(self._document.frame)

    def paintEvent(self, event: QPaintEvent) -> None:
        document, colours = self._document, theme.colours()
        with QPainter(self.viewport()) as painter:
            if document.selected is None or not self.frames or not document.is_indexed:
                painter.setPen(QColor(colours.muted))
                hint = "Select an object to see its boxes side by side."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, hint)
                return
            font = painter.font()
            font.setPixelSize(9)
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            first = self.verticalScrollBar().value() * self._columns
            count = (self.viewport().height() // self._pitch + 1) * self._columns
            self._paint_cells(painter, document.selected, self.frames[first : first + count])

    def _paint_cells(self, painter: QPainter, track: int, frames: range) -> None:
        document, colours = self._document, theme.colours()
        assert document.project is not None and document.video is not None
        crops, ratio = self._cropper(), self.devicePixelRatioF()
        size = round(self._width * ratio), round(self._height * ratio)
        boxes = document.project.boxes(track, frames)
        keys = {n: Key(n, each.box, *size) for n, each in boxes.items() if n < document.frame_count}
        crops.want(list(keys.values()))
        for frame in frames:
            cell = self.cell(frame)
            if frame in (document.range or ()):
                painter.fillRect(cell.adjusted(-2, -2, 2, 2), QColor(colours.accent))
            if frame in keys:
                crop, region = crops.get(keys[frame]), region_of(keys[frame], document.video.pixel_aspect)
                cells.paint_box(painter, cell, boxes[frame], crop, region, document.tracks[track].colour)
            else:
                cells.paint_absence(painter, cell)
            if frame % _NUMBER_EVERY == 0 or frame == document.frame:
                cells.paint_number(painter, cell, frame)
        if document.frame in frames:
            painter.setPen(QPen(QColor(colours.text), 3, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(self.cell(document.frame).adjusted(-2, -2, 1, 1))
            painter.setPen(QColor(colours.base))
            painter.drawRect(self.cell(document.frame).adjusted(0, 0, -1, -1))

    def _cropper(self) -> Crops:
        if self.crops is None:
            assert self._document.video is not None
            self.crops = Crops(self._document.video, self)
            self.crops.arrived.connect(self.repaint_soon)
            self.crops.failed.connect(self._window.show_error)
            self.crops.start(Crops.Priority.LowPriority)
        return self.crops

    def _stop_cropping(self) -> None:
        if self.crops is not None:
            self.crops.stop()
            self.crops.deleteLater()
        self.crops, self.frames = None, range(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame, document = self._frame_at(event.position().toPoint()), self._document
        if event.button() != Qt.MouseButton.LeftButton or frame not in self.frames:
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pressed = min(max(document.frame, self.frames[0]), self.frames[-1])
            self._select_to(frame)
        else:
            self._pressed = frame
            document.select_range(None)
            document.go_to(frame)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self.frames:
            point, bar = event.position().toPoint(), self.verticalScrollBar()
            # Past an edge the grid scrolls, and the selection takes in only what has been in view.
            inside = min(max(point.y(), _GAP), self.viewport().height() - 1)
            if not self._repaint.isActive():
                bar.setValue(bar.value() + (point.y() > inside) - (point.y() < 0))
            frame = min(max(self._frame_at(QPoint(point.x(), inside)), self.frames[0]), self.frames[-1])
            if frame != self._pressed or self._document.range:
                self._select_to(frame)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def _select_to(self, frame: int) -> None:
        assert self._pressed is not None
        self._document.select_range(range(min(frame, self._pressed), max(frame, self._pressed) + 1))

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        frame, document = self._frame_at(event.pos()), self._document
        if frame in self.frames and document.project is not None and document.selected is not None:
            text = cells.describe(frame, document.project.box(document.selected, frame))
            QToolTip.showText(event.globalPos(), text, self.viewport(), self.cell(frame))
        return True
