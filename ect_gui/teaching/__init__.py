"""The Learn menu: stages, settings, comparisons, lesson scenes, and pictures and videos of the panels."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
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


_STAGES_PURPOSE = "Track an object, then go to a tracked frame to step through it."


def install(window: "Window") -> None:
    feed = feed_of(window)
    stages = feed.add("stages", Panel(feed.links, [StagesView], _STAGES_PURPOSE), visible=False)
    settings = window.add_dock("settings", "Tracker settings", SettingsPanel(window.document), visible=False)
    compare = window.add_dock("compare", "Compare", ComparePanel(window), visible=False)
    compare.visibilityChanged.connect(feed.links.overlay_changed)

    window.add_actions(_scene_row(name) for name in LESSONS)
    window.add_actions(
        [
            _reveal_row(stages, "Step Through This Frame", "F5", (720, 480)),
            _reveal_row(settings, "Tracker Settings", "F6", (380, 560)),
            _reveal_row(compare, "Compare Trackers", "F7", (440, 380)),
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


def _reveal_row(dock: QDockWidget, text: str, key: str, size: tuple[int, int]) -> Row:
    # A floating dock's own frame is so faint that it melts into the panels behind it.
    dock.setStyleSheet("QDockWidget { border: 1px solid palette(placeholder-text); }")
    return Row("Learn", dock.objectName(), text, partial(reveal, dock=dock, size=size), [key])


def reveal(window: "Window", dock: QDockWidget, size: tuple[int, int]) -> None:
    """These panels need more room than a column has, so each floats the first time. It can then be docked."""
    placed = f"placed/{dock.objectName()}"
    if not window.settings.contains(placed):
        window.settings.setValue(placed, True)
        dock.setFloating(True)
        dock.resize(*size)
        dock.move(window.mapToGlobal(QPoint(max(window.width() - size[0] - 4, 0), 80)))
    dock.show()
    dock.raise_()


async def open_lesson(window: "Window", name: str) -> None:
    await open_scene(window, name)
    window.tell(f"{LESSONS[name].description} Press T to track it.")
