"""The doubtful stretches of all tracks, worst first, under how much is approved."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from ect_gui import theme
from ect_gui.document import Document
from ect_gui.review.approval import ApprovalMeter
from ect_gui.review.doubts import Doubts, Findings
from ect_gui.review.tour import Tour, frames_of
from ect_gui.views.widgets import button, label
from tracker.filling.review import Stretch

if TYPE_CHECKING:
    from ect_gui.window import Window

Index = QModelIndex | QPersistentModelIndex

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ReviewList(QWidget):
    def __init__(self, window: "Window", doubts: Doubts, tour: Tour) -> None:
        super().__init__()
        self._doubts = doubts
        self._model = _Stretches(self)
        self.meter, self.summary, self.list = ApprovalMeter(window), label(muted=True), QListView()
        self.summary.setMinimumWidth(1)
        self.list.setModel(self._model)
        self.list.setItemDelegate(_RowPainter(window.document, self._model))
        self.list.setUniformItemSizes(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.setMinimumHeight(20)
        self.list.setToolTip("Click to go to the frame where a correction helps most.")
        self._lay_out(button(window.action("next-doubt"), "Worst  (W)"))

        self.list.clicked.connect(lambda index: tour.visit(self._model.stretches[index.row()]))
        doubts.changed.connect(self._show_findings)
        window.document.range_changed.connect(lambda: self._reveal(window.document))
        self._show_findings()

    def _lay_out(self, worst: QWidget) -> None:
        line = QHBoxLayout()
        line.addWidget(self.summary, 1)
        line.addWidget(worst)
        head = QVBoxLayout()
        head.setContentsMargins(10, 8, 10, 2)
        head.setSpacing(2)
        head.addWidget(self.meter)
        head.addLayout(line)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        rows.addLayout(head)
        rows.addWidget(self.list, 1)

    def _show_findings(self) -> None:
        worst, count, checked, boxes = self._doubts.findings or Findings([], 0, 0, 0)
        self.meter.show_share(checked, boxes)
        if self._doubts.findings is None:
            self.meter.text.setText("Counting…")
            self.summary.setText("Looking for doubts…")
        elif count > len(worst):
            self.summary.setText(f"The worst {len(worst)} of {count:,} doubts")
        else:
            self.summary.setText(
                f"{count} doubtful stretch{'es' * (count != 1)}" if count else "No box is in doubt"
            )
        place = self.list.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.stretches = worst
        self._model.endResetModel()
        self.list.verticalScrollBar().setValue(place)

    def _reveal(self, document: Document) -> None:
        for row, stretch in enumerate(self._model.stretches):
            if _is_selected(stretch, document):
                self.list.scrollTo(self._model.index(row))
        self.list.viewport().update()


def _is_selected(stretch: Stretch, document: Document) -> bool:
    return stretch.track == document.selected and frames_of(stretch) == document.range


def _span(stretch: Stretch) -> str:
    return f"frame {stretch.first}" if stretch.first == stretch.last else f"{stretch.first} – {stretch.last}"


class _Stretches(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.stretches: list[Stretch] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.stretches)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        stretch = self.stretches[index.row()]
        described = f"Track {stretch.track}, {_span(stretch)}: {stretch.reason}"
        return described if role == Qt.ItemDataRole.DisplayRole else None


class _RowPainter(QStyledItemDelegate):
    def __init__(self, document: Document, model: _Stretches) -> None:
        super().__init__(model)
        self._document, self._model = document, model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        stretch, colours, rect = self._model.stretches[index.row()], theme.colours(), option.rect
        if (track := self._document.tracks.get(stretch.track)) is None:
            return
        if _is_selected(stretch, self._document):
            painter.fillRect(rect, QColor(colours.selection))
        metrics = painter.fontMetrics()
        upper = QRect(rect.left() + 28, rect.top() + 5, rect.width() - 38, metrics.height())
        painter.fillRect(rect.left() + 10, upper.center().y() - 4, 10, 10, QColor(track.colour))
        wrong = f"~{max(1, round(stretch.cost)):,} wrong"
        for line, left, right, left_colour, right_colour in (
            (upper, track.name, _span(stretch), colours.text, colours.text),
            (upper.translated(0, metrics.height()), stretch.reason, wrong, colours.muted, colours.danger),
        ):
            room = line.width() - metrics.horizontalAdvance(right) - 8
            painter.setPen(QColor(left_colour))
            painter.drawText(line, _LEFT, metrics.elidedText(left, Qt.TextElideMode.ElideRight, room))
            painter.setPen(QColor(right_colour))
            painter.drawText(line, _RIGHT, right)
