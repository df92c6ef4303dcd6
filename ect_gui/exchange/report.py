"""Saying how an import or an export went."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

if TYPE_CHECKING:
    from ect_gui.window import Window


def report(window: "Window", title: str, outcome: str, notes: list[str]) -> None:
    """Notes wait to be read. Without any, a passing line is enough."""
    if not notes:
        window.tell(outcome)
        return
    text = "\n\n".join([outcome, *(f"•  {note}" for note in notes)])
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # An export may end while the user is typing, so this takes neither the focus nor the input.
    box.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    box.setModal(False)
    box.show()
