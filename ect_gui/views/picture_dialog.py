"""Brightness and contrast of the picture as it is shown."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSlider

from ect_gui.views import dialogs
from ect_gui.views.widgets import label

if TYPE_CHECKING:
    from ect_gui.window import Window


async def show(window: "Window") -> None:
    canvas = window.canvas
    dialog = QDialog(window)
    dialog.setWindowTitle("Brightness and Contrast")
    form = QFormLayout(dialog)
    brightness, contrast = _slider(-60, 60, canvas.brightness), _slider(25, 400, canvas.contrast)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Reset | QDialogButtonBox.StandardButton.Close)
    reset = buttons.button(QDialogButtonBox.StandardButton.Reset)
    for title, slider, usual in (("Brightness", brightness, 0), ("Contrast", contrast, 100)):
        form.addRow(title, slider)
        slider.valueChanged.connect(lambda: canvas.adjust(brightness.value() / 100, contrast.value() / 100))
        reset.clicked.connect(lambda _=False, slider=slider, usual=usual: slider.setValue(usual))
    form.addRow(label("Trackers and exports still get the picture as it is.", muted=True))
    form.addRow(buttons)
    buttons.rejected.connect(dialog.reject)
    # Clear of the picture that it changes, as far as the window allows.
    dialog.move(window.mapToGlobal(QPoint(window.width() - dialog.sizeHint().width() - 16, 72)))
    await dialogs.finished(dialog)


def _slider(least: int, most: int, value: float) -> QSlider:
    """In hundredths."""
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(least, most)
    slider.setValue(round(100 * value))
    return slider
