"""Adding and removing the attributes that objects can have."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QVBoxLayout,
)

from ect_gui.views import dialogs
from ect_gui.views.widgets import label
from tracker.labels import edits
from tracker.labels.model import Attribute, AttributeKind

if TYPE_CHECKING:
    from ect_gui.window import Window


async def show(window: "Window") -> None:
    await dialogs.finished(AttributesDialog(window))


class AttributesDialog(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.setWindowTitle("Attributes")
        self._document = window.document
        self.list = QListWidget()
        self.name = QLineEdit()
        self.kind = QComboBox()
        self.kind.addItems([kind.title() for kind in AttributeKind])
        self.choices = QLineEdit(placeholderText="walking, standing, sitting")
        self.by_frame = QCheckBox("Changes from frame to frame")
        self._heading, self._problem = label(name="heading"), label(muted=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._remove = buttons.addButton("Remove Selected", QDialogButtonBox.ButtonRole.ResetRole)
        self.add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.ActionRole)

        form = QFormLayout()
        for title, control in (
            ("Name", self.name),
            ("Kind", self.kind),
            ("Choices", self.choices),
            ("", self.by_frame),
        ):
            form.addRow(title, control)
        column = QVBoxLayout(self)
        column.addWidget(self._heading)
        column.addWidget(self.list)
        column.addWidget(label("Add one", "heading"))
        column.addLayout(form)
        column.addWidget(self._problem)
        column.addWidget(buttons)
        self.add.setDefault(True)
        self.resize(440, 400)

        buttons.rejected.connect(self.reject)
        self.add.clicked.connect(self._add)
        self._remove.clicked.connect(self._remove_selected)
        self.kind.currentIndexChanged.connect(self._enable)
        self.list.currentRowChanged.connect(self._enable)
        self._document.told.connect(self._problem.setText)
        self._document.labels_changed.connect(self._fill)
        self._fill()
        self.name.setFocus()

    def _fill(self) -> None:
        assert self._document.project is not None
        self._attributes = self._document.project.attributes
        self._heading.setText(
            "Every object has these attributes" if self._attributes else "No attributes yet"
        )
        self.list.clear()
        for each in self._attributes:
            kind = ", ".join(each.choices) or each.kind
            self.list.addItem(f"{each.name}  —  {kind}{'; by frame' if each.by_frame else ''}")
        self._enable()

    def _enable(self) -> None:
        self.choices.setEnabled(self.kind.currentText().lower() == AttributeKind.CHOICE)
        self._remove.setEnabled(self.list.currentRow() >= 0)

    def _add(self) -> None:
        typed = self.choices.text().split(",") if self.choices.isEnabled() else []
        choices = tuple(dict.fromkeys(filter(None, map(str.strip, typed))))
        kind = AttributeKind(self.kind.currentText().lower())
        self._problem.clear()
        self._document.edit(
            edits.define_attribute, Attribute(self.name.text(), kind, self.by_frame.isChecked(), choices)
        )
        if not self._problem.text():
            self.name.clear()
            self.choices.clear()
        self.name.setFocus()

    def _remove_selected(self) -> None:
        self._document.edit(edits.remove_attribute, self._attributes[self.list.currentRow()].name)
