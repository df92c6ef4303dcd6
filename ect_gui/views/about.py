"""Versions, the device, the weights and the log's place."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QFormLayout

from ect_gui.app import NAME
from ect_gui.icons import application_icon
from ect_gui.views import dialogs
from ect_gui.views.widgets import label
from tracker import diagnostics

if TYPE_CHECKING:
    from ect_gui.window import Window


async def show(window: "Window") -> None:
    facts = await window.run_task("Finding the device", lambda _: diagnostics.facts())
    dialog = QDialog(window)
    dialog.setWindowTitle(f"About {NAME}")
    form = QFormLayout(dialog)
    form.setContentsMargins(20, 18, 20, 14)
    form.setHorizontalSpacing(18)
    logo = label()
    logo.setPixmap(application_icon().pixmap(44))
    form.addRow(logo, label(NAME, "title"))
    for title, fact in facts.items():
        value = label(fact)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        form.addRow(label(title, muted=True), value)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(diagnostics.as_text(facts)))
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    await dialogs.finished(dialog)
