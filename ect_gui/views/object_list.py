"""A row for each track: its name, how much of it is checked, and its lock and eye."""

from collections.abc import Container

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from ect_gui import theme
from ect_gui.document import Document
from ect_gui.icons import icon
from tracker.labels import edits
from tracker.labels.history import Change
from tracker.labels.reader import TrackInfo

Index = QModelIndex | QPersistentModelIndex

_ROW = 24
_SWITCH = 24
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class _Tracks(QAbstractListModel):
    tracks: tuple[TrackInfo, ...] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tracks)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.tracks[index.row()].name if role == Qt.ItemDataRole.DisplayRole else None


class _RowPainter(QStyledItemDelegate):
    def __init__(self, document: Document, model: _Tracks) -> None:
        super().__init__(model)
        self._document, self._model = document, model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, colours, rect = self._document, theme.colours(), option.rect
        track = self._model.tracks[index.row()]
        if document.project is None:
            return
        if track.id == document.selected:
            painter.fillRect(rect, QColor(colours.selection))
        here = track.id in document.boxes
        swatch = QRect(rect.left() + 10, rect.top() + 7, 9, 9)
        painter.setPen(QColor(track.colour))
        painter.setBrush(QColor(track.colour) if here else Qt.BrushStyle.NoBrush)
        painter.drawRect(swatch)
        checked, total = document.project.approval(track.id)
        share, text = f"{checked:,} / {total:,}", rect.adjusted(28, 0, -2 * _SWITCH - 10, 0)
        painter.setPen(QColor(colours.good if checked == total else colours.muted))
        painter.drawText(text, Qt.AlignmentFlag.AlignRight | _MIDDLE, share)
        room = text.width() - painter.fontMetrics().horizontalAdvance(share) - 8
        painter.setPen(QColor(colours.text if here else colours.muted))
        painter.drawText(
            text, _MIDDLE, painter.fontMetrics().elidedText(track.name, Qt.TextElideMode.ElideMiddle, room)
        )
        switches = (track.locked, "locked", "unlocked"), (track.hidden, "hidden", "shown")
        for place, (on, when_on, when_off) in enumerate(switches):
            painter.setOpacity(1 if on else 0.6)
            picture = icon(when_on, colours.text) if on else icon(when_off, colours.muted)
            picture.paint(painter, rect.right() - (2 - place) * _SWITCH, rect.top() + 3, 18, 18)
        painter.setOpacity(1)


class ObjectList(QListView):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = _Tracks(self)
        self._present: set[int] = set()
        self.setModel(self._model)
        self.setItemDelegate(_RowPainter(document, self._model))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setMinimumHeight(2 * _ROW)
        self.setToolTip(
            "Boxes drawn or approved, of all the object's boxes.\nDouble-click to go to its first box."
        )
        document.opened.connect(lambda: self._take_change(Change(tracks=True)))
        document.labels_changed.connect(self._take_change)
        document.shown_changed.connect(self._show_presence)
        document.selection_changed.connect(self._reveal)

    def _take_change(self, change: Change) -> None:
        if change.tracks:
            self._model.beginResetModel()
            self._model.tracks = tuple(self._document.tracks.values())
            self._model.endResetModel()
        self._repaint_rows(change.boxes)
        self._show_presence()

    def _show_presence(self) -> None:
        present = set(self._document.boxes)
        self._repaint_rows(present ^ self._present)
        self._present = present

    def _repaint_rows(self, tracks: Container[int]) -> None:
        for row, track in enumerate(self._model.tracks):
            if track.id in tracks:
                self.viewport().update(self.visualRect(self._model.index(row)))

    def _reveal(self) -> None:
        for row, track in enumerate(self._model.tracks):
            if track.id == self._document.selected:
                self.scrollTo(self._model.index(row))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.tracks:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No objects yet.")

    def _under(self, event: QMouseEvent) -> tuple[TrackInfo | None, int]:
        """The row's track, and which switch from the right: 0 is the eye and 1 the lock."""
        index = self.indexAt(event.position().toPoint())
        switch = max(int(self.viewport().width() - 3 - event.position().x()), 0) // _SWITCH
        return self._model.tracks[index.row()] if index.isValid() else None, switch

    def mousePressEvent(self, event: QMouseEvent) -> None:
        track, switch = self._under(event)
        if track is None or switch > 1:
            self._document.select(track.id if track else None)
        elif switch == 0:
            self._document.edit(edits.set_hidden, [track.id], not track.hidden)
        else:
            self._document.edit(edits.set_locked, [track.id], not track.locked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        track, switch = self._under(event)
        if track is None or switch <= 1 or self._document.project is None:
            self.mousePressEvent(event)
        else:
            self._document.go_to(self._document.project.span(track.id).start)
