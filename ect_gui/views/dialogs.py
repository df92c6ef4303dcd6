"""Dialogs that are awaited. `exec()` inside a coroutine would stop every other one."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget


async def finished(dialog: QDialog) -> bool:
    """Show a dialog and wait for it; whether it was accepted. Read it before the next `await`."""
    done: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if done.done() else done.set_result(code))
    dialog.open()
    try:
        return await done == QDialog.DialogCode.Accepted
    finally:
        dialog.deleteLater()


def _message(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "ECT Labeller", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def warn(parent: QWidget, text: str) -> None:
    """A failure that repeats, on each frame say, is shown once."""
    if not any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        box = _message(parent, text)
        box.finished.connect(box.deleteLater)
        box.open()


async def ask(parent: QWidget, text: str, choices: Sequence[str]) -> str | None:
    """The choice that was made, or None for Cancel. The first is the default."""
    box = _message(parent, text)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    await finished(box)
    return next(
        (choice for choice, each in zip(choices, buttons, strict=True) if each is box.clickedButton()), None
    )


async def choose_file(
    parent: QWidget, title: str, start: Path, filter: str = "", save: bool = False
) -> Path | None:
    dialog = QFileDialog(parent, title, str(start if start.is_dir() else start.parent), filter)
    if not start.is_dir():
        dialog.selectFile(start.name)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save else QFileDialog.FileMode.ExistingFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if save else QFileDialog.AcceptMode.AcceptOpen)
    return await _chosen(dialog)


async def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return await _chosen(dialog)


async def _chosen(dialog: QFileDialog) -> Path | None:
    dialog.resize(820, 500)
    return Path(dialog.selectedFiles()[0]) if await finished(dialog) else None
