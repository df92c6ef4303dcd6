"""Small pieces that several views use."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget


def label(text: str = "", name: str = "", muted: bool = False, parent: QWidget | None = None) -> QLabel:
    """A label that never reads its text as markup. `name` picks its rule in the style sheet."""
    result = QLabel(text, parent)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setObjectName(name)
    result.setProperty("muted", muted)
    return result


def button(action: QAction | None = None, text: str = "") -> QToolButton:
    """A flat button that leaves the keyboard with the picture."""
    result = QToolButton()
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if action is not None:
        action.setIconText(text or action.text())
        result.setDefaultAction(action)
    else:
        result.setText(text)
    if text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        result.setProperty("worded", True)
    return result


def show_text(widget: QLabel | QToolButton, text: str) -> None:
    """For text that changes often. Only a widget of fixed size spares the window a new layout each time."""
    widget.setText(text)
    widget.setFixedSize(widget.sizeHint())


def stretch() -> QWidget:
    result = QWidget()
    result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return result


def no_mnemonics(text: str) -> str:
    """Menus and buttons take an ampersand as a mark."""
    return text.replace("&", "&&")
