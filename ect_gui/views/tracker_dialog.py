"""Choosing the tracker, its preset, its device and its weights."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
)

from ect_gui.views import dialogs
from tracker.registry import TRACKERS, TrackerChoice

if TYPE_CHECKING:
    from ect_gui.window import Window

_DEVICES = {"auto": "Automatic: the GPU if there is one", "cpu": "CPU", "cuda": "GPU (CUDA)"}


async def show(window: "Window") -> None:
    dialog = TrackerDialog(window)
    if await dialogs.finished(dialog):
        window.document.set_choice(dialog.choice())
        window.preferences.choice = dialog.choice()


class TrackerDialog(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.setWindowTitle("Tracker")
        self._before = before = window.document.choice
        self.tracker, self.preset, self.device = QComboBox(), QComboBox(), QComboBox()
        for name, entry in TRACKERS.items():
            self.tracker.addItem(entry.title, name)
        for name, title in _DEVICES.items():
            self.device.addItem(title, name)
        self.tracker.setCurrentIndex(self.tracker.findData(before.name))
        self.device.setCurrentIndex(max(self.device.findData(before.device), 0))
        self.weights = QLineEdit(before.weights or "", placeholderText="Downloaded on first use")
        browse = QPushButton("Choose…", autoDefault=False)
        weights = QHBoxLayout()
        weights.addWidget(self.weights)
        weights.addWidget(browse)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        form = QFormLayout(self)
        form.addRow("Tracker", self.tracker)
        form.addRow("Preset", self.preset)
        form.addRow("Device", self.device)
        form.addRow("Weights", weights)
        form.addRow(buttons)
        self.setMinimumWidth(420)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        browse.clicked.connect(lambda: window.spawn(self._choose_weights()))
        self.tracker.currentIndexChanged.connect(self._list_presets)
        self._list_presets()

    def choice(self) -> TrackerChoice:
        name, weights = self.tracker.currentData(), self.weights.text().strip()
        return replace(
            self._before,
            name=name,
            preset=self.preset.currentData(),
            device=self.device.currentData(),
            weights=str(Path(weights).expanduser().absolute()) if weights else None,
            changes=self._before.changes if name == self._before.name else {},
        )

    def _list_presets(self) -> None:
        self.preset.clear()
        self.preset.addItem("Default", None)
        for name in TRACKERS[self.tracker.currentData()].presets:
            self.preset.addItem(name.capitalize(), name)
        self.preset.setCurrentIndex(max(self.preset.findData(self._before.preset), 0))
        self.preset.setEnabled(self.preset.count() > 1)

    async def _choose_weights(self) -> None:
        if path := await dialogs.choose_file(self, "Weights", Path.home()):
            self.weights.setText(str(path))
