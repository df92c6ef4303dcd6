"""A wrapping, scrolling row of tiles, of which only those in view are painted."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ect_gui import theme
from ect_gui.panels.drawing import small_font

Index = QModelIndex | QPersistentModelIndex
PaintTile = Callable[[QPainter, QRectF, int], None]


class _Delegate(QStyledItemDelegate):
    def __init__(self, tiles: "Tiles", size: QSize, paint: PaintTile) -> None:
        super().__init__(tiles)
        self._size, self._paint, self._font = size, paint, small_font(tiles)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = theme.colours()
        place = QRectF(option.rect).adjusted(1, 1, -3, -3)
        painter.save()
        painter.setFont(self._font)
        painter.setPen(
            QColor(colours.accent if option.state & QStyle.StateFlag.State_MouseOver else colours.line)
        )
        painter.setBrush(QColor(colours.base))
        painter.drawRect(place)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QColor(colours.text))
        self._paint(painter, place.adjusted(3, 3, -2, -2), index.row())
        painter.restore()


class Tiles(QListView):
    def __init__(self, size: QSize, paint: PaintTile) -> None:
        super().__init__()
        self._rows = QStringListModel(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Delegate(self, size, paint))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setStyleSheet("QListView { background: transparent; border: none; }")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def set_count(self, count: int) -> None:
        if count != self._rows.rowCount():
            self._rows.setStringList([""] * count)
        self.viewport().update()
