"""The selected object's attributes, each with a control that suits its kind."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QScrollArea, QWidget

from ect_gui.views.widgets import label
from tracker.labels import edits
from tracker.labels.model import Attribute, AttributeKind, AttributeValue

if TYPE_CHECKING:
    from ect_gui.window import Window

_TALLEST = 130

Show = Callable[[AttributeValue | None], None]


class AttributeForm(QScrollArea):
    def __init__(self, window: "Window") -> None:
        super().__init__(widgetResizable=True)
        self._window, self._document = window, window.document
        self._attributes: list[Attribute] = []
        self._shows: list[Show] = []
        self.controls: dict[str, QWidget] = {}
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        window.refreshed.connect(self._refresh)
        # What is being typed belongs to the frame and the object that it was begun on.
        self._place: tuple[int | None, int | range] = None, 0

    def _refresh(self) -> None:
        document = self._document
        attributes = document.project.attributes if document.project else []
        if attributes != self._attributes:
            self._build(attributes)
        if not attributes:
            return
        place = document.selected, document.range or document.frame
        if place != self._place and any(control.hasFocus() for control in self.controls.values()):
            self._window.canvas.setFocus()
        self._place = place
        track = None if document.selected is None else document.tracks[document.selected]
        here = document.annotation
        for attribute, show in zip(attributes, self._shows, strict=True):
            owner = here if attribute.by_frame else track
            self.controls[attribute.name].setEnabled(owner is not None and not (track and track.locked))
            show(owner.attributes.get(attribute.name) if owner and owner.attributes else None)

    def _build(self, attributes: list[Attribute]) -> None:
        self._attributes, self._shows, self.controls = attributes, [], {}
        body = QWidget()
        form = QFormLayout(body)
        form.setContentsMargins(10, 0, 8, 6)
        form.setVerticalSpacing(4)
        for attribute in attributes:
            control, show = _control(attribute, partial(self._set, attribute))
            control.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            if attribute.by_frame:
                control.setToolTip("Holds from this frame until it next changes, or on the selected range")
            name = self.fontMetrics().elidedText(attribute.name, Qt.TextElideMode.ElideRight, 120)
            form.addRow(label(name, muted=True), control)
            self.controls[attribute.name] = control
            self._shows.append(show)
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(body)
        self.setFixedHeight(min(body.sizeHint().height(), _TALLEST))
        self.setVisible(bool(attributes))

    def _set(self, attribute: Attribute, value: AttributeValue | None) -> None:
        track, frames = self._place
        if track is not None:
            self._document.edit(edits.set_attribute, track, attribute.name, value, frames)
        self._window.canvas.setFocus()
        self._refresh()


def _control(attribute: Attribute, store: Show) -> tuple[QWidget, Show]:
    if attribute.kind is AttributeKind.CHECKBOX:
        box = QCheckBox()
        box.clicked.connect(lambda: store(box.isChecked()))
        return box, lambda value: box.setChecked(bool(value))
    if attribute.kind is AttributeKind.CHOICE:
        choices = QComboBox()
        choices.addItems(["", *attribute.choices])
        choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choices.activated.connect(lambda: store(choices.currentText() or None))
        return choices, lambda value: choices.setCurrentText(str(value or ""))
    line = QLineEdit()

    def finish() -> None:
        if line.isModified():
            line.setModified(False)
            store(_number(line.text()) if attribute.kind is AttributeKind.NUMBER else line.text() or None)

    def show(value: AttributeValue | None) -> None:
        if not line.isModified():
            line.setText("" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value))

    line.editingFinished.connect(finish)
    return line, show


def _number(text: str) -> AttributeValue | None:
    """Text that is no number stays text, for the edit to refuse."""
    try:
        return float(text)
    except ValueError:
        return text.strip() or None
