"""Every key, read from the actions themselves, and what the mouse does."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from ect_gui.actions import MENUS
from ect_gui.views import dialogs
from ect_gui.views.widgets import label

if TYPE_CHECKING:
    from ect_gui.window import Window

_COLUMNS = 3
_MOUSE = {
    "Draw, move or resize a box": ["Drag"],
    "Redraw the selected box": ["Shift+drag"],
    "Zoom": ["Wheel"],
    "Pan": ["Right drag", "Ctrl+drag"],
    "Select a range (timeline)": ["Shift+drag"],
    "Zoom the timeline": ["Ctrl+wheel"],
}


def key_groups(window: "Window") -> dict[str, dict[str, list[str]]]:
    groups: dict[str, dict[str, list[str]]] = {"Mouse": _MOUSE} | {name: {} for name in MENUS}
    for name, row in window.menus.rows.items():
        menu, _, submenu = row.menu.partition("/")
        keys = [
            key.toString(QKeySequence.SequenceFormat.NativeText) for key in window.action(name).shortcuts()
        ]
        if keys:
            groups[menu][f"{submenu} {row.text.rstrip('…')}".strip()] = keys
    return {name: group for name, group in groups.items() if group}


async def show(window: "Window") -> None:
    body = QWidget()
    across = QHBoxLayout(body)
    across.setContentsMargins(20, 6, 20, 16)
    across.setSpacing(30)
    columns = [QGridLayout() for _ in range(_COLUMNS)]
    for title, group in key_groups(window).items():
        grid = min(columns, key=QGridLayout.rowCount)
        heading = label(title, "heading")
        heading.setContentsMargins(0, 12, 0, 2)
        grid.addWidget(heading, grid.rowCount(), 0)
        for text, keys in group.items():
            row, chips = grid.rowCount(), QHBoxLayout()
            chips.setSpacing(4)
            chips.addStretch()
            for key in keys:
                chips.addWidget(label(key, "key"))
            grid.addWidget(label(text, muted=True), row, 0)
            grid.addLayout(chips, row, 1)
    for grid in columns:
        grid.setSpacing(3)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        across.addLayout(grid)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(body)
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys")
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(scroller)
    wanted = body.sizeHint()
    dialog.resize(
        min(wanted.width() + 16, window.width() - 30), min(wanted.height() + 4, window.height() - 60)
    )
    await dialogs.finished(dialog)
