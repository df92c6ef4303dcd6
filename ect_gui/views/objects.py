"""The list of objects, and under it the selected one's label, state and attributes."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from ect_gui.views.attribute_form import AttributeForm
from ect_gui.views.object_list import ObjectList
from ect_gui.views.widgets import button
from tracker.labels import edits

if TYPE_CHECKING:
    from ect_gui.window import Window


class Objects(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._document = window, window.document
        # The track whose label is in the field. The selection may move before the typing ends.
        self._labelled: int | None = None
        self.list = ObjectList(self._document)
        self.label = QLineEdit(placeholderText="Label")
        self.label.setToolTip("The selected object's label  (F2)")
        self.label.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._known_labels = QStringListModel(self)
        completer = QCompleter(self._known_labels, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.label.setCompleter(completer)
        self.label.editingFinished.connect(self._relabel)
        self.label.returnPressed.connect(window.canvas.setFocus, Qt.ConnectionType.QueuedConnection)
        self.attributes = AttributeForm(window)

        row = QHBoxLayout()
        row.setContentsMargins(8, 6, 6, 6)
        row.setSpacing(2)
        row.addWidget(self.label)
        row.addSpacing(4)
        for name in ("keyframe", "occluded", "outside", "attributes"):
            switch = button(window.action(name))
            switch.setIconSize(QSize(18, 18))
            row.addWidget(switch)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.list, 1)
        column.addLayout(row)
        column.addWidget(self.attributes)
        self._document.selection_changed.connect(self._change_object)
        self._document.opened.connect(self.show_selected)
        self._document.labels_changed.connect(lambda change: self.show_selected() if change.tracks else None)

    def sizeHint(self) -> QSize:
        return QSize(310, 230)

    def start_relabelling(self) -> None:
        self._window.workspace.reveal("objects")
        self.label.setFocus()
        self.label.selectAll()

    def show_selected(self) -> None:
        tracks, self._labelled = self._document.tracks, self._document.selected
        track = None if self._labelled is None else tracks.get(self._labelled)
        self.label.setText(track.label if track else "")
        self.label.setEnabled(track is not None and not track.locked)
        self._known_labels.setStringList(sorted({each.label for each in tracks.values()}))

    def _change_object(self) -> None:
        self._relabel()
        self.show_selected()

    def _relabel(self) -> None:
        if self.label.isModified() and self._labelled in self._document.tracks:
            self.label.setModified(False)
            text = self.label.text().strip()
            self._document.next_label = text or None
            self._document.edit(edits.relabel, self._labelled, text)
            self.show_selected()
