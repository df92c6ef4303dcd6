"""The Learn menu: stages, settings, comparisons, lesson scenes, and pictures and videos of the panels."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget

from ect_gui.actions import Needs, Row
from ect_gui.commands.files import open_scene
from ect_gui.panels import feed_of
from ect_gui.panels.view import Panel
from ect_gui.teaching.compare import ComparePanel
from ect_gui.teaching.saving import save_panel, save_run
from ect_gui.teaching.settings import SettingsPanel
from ect_gui.teaching.stages import StagesView
from tracker.scenes import LESSONS

if TYPE_CHECKING:
    from ect_gui.window import Window


_TAKING_TURNS = ("stages", "settings", "compare")
_STAGES_PURPOSE = "Track an object, then go to a tracked frame to step through it."


def install(window: "Window") -> None:
    feed = feed_of(window)
    stages = feed.add("stages", Panel(feed.links, [StagesView], _STAGES_PURPOSE), area="left", visible=False)
    settings = window.add_dock(
        "settings", "Tracker settings", SettingsPanel(window.document), "left", "stages", visible=False
    )
    compare = window.add_dock("compare", "Compare", ComparePanel(window), "left", "stages", visible=False)
    compare.visibilityChanged.connect(feed.links.overlay_changed)

    window.add_actions(_scene_row(name) for name in LESSONS)
    window.add_actions(
        [
            _toggle_row(stages, "Step Through This Frame", "F5", 680),
            _toggle_row(settings, "Tracker Settings", "F6", 380),
            _toggle_row(compare, "Compare Trackers", "F7", 440),
            Row("Learn", "recompute", "Recompute Panels", lambda _: feed.recompute(), ["X"], Needs.TRACK),
        ]
    )
    pictures = {dock: _picture_row(dock) for dock in (*feed.docks.values(), compare)}
    window.add_actions(
        [*pictures.values(), Row("Learn", "save-run", "Save Run as Video…", save_run, [], Needs.TRACK)]
    )
    for dock, row in pictures.items():
        dock.windowTitleChanged.connect(window.action(row.name).setText)


def _scene_row(name: str) -> Row:
    opener = partial(open_lesson, name=name)
    return Row("Learn/Scenes", f"scene-{name}", LESSONS[name].title, opener, needs=Needs.NOTHING)


def _picture_row(dock: QDockWidget) -> Row:
    saver = partial(save_panel, dock=dock)
    return Row("Learn/Save Panel as Picture", f"save-{dock.objectName()}", dock.windowTitle(), saver)


def _toggle_row(dock: QDockWidget, text: str, key: str, width: int) -> Row:
    toggler = partial(toggle, dock=dock, width=width)
    return Row("Learn", dock.objectName(), text, toggler, [key], checked=lambda w: w.is_showing(dock))


def toggle(window: "Window", dock: QDockWidget, width: int) -> None:
    """These panels take turns beside the picture, each as wide as it needs to be."""
    workspace = window.workspace
    if window.is_showing(dock):
        dock.hide()
        window.canvas.setFocus()
    else:
        workspace.reveal(dock.objectName())
        for other in workspace.tabifiedDockWidgets(dock):
            if other.objectName() in _TAKING_TURNS:
                other.hide()
        workspace.resizeDocks([dock], [min(width, workspace.width() * 4 // 9)], Qt.Orientation.Horizontal)


async def open_lesson(window: "Window", name: str) -> None:
    await open_scene(window, name)
    window.tell(f"{LESSONS[name].description} Press T to track it.")
