"""The Learn menu: stages, settings, comparisons, lesson scenes, and pictures and videos of the panels."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDockWidget

from ect_gui.actions import Needs, Row
from ect_gui.panels import feed_of
from ect_gui.panels.view import Panel
from ect_gui.teaching.compare import ComparePanel
from ect_gui.teaching.saving import save_panel, save_run
from ect_gui.teaching.settings import SettingsPanel
from ect_gui.teaching.stages import StagesView
from tracker.box import Box
from tracker.progress import Progress
from tracker.scenes import LESSONS, scene_truth, scene_video

if TYPE_CHECKING:
    from ect_gui.window import Window


def install(window: "Window") -> None:
    feed = feed_of(window)
    stages = Panel(
        feed.links, [StagesView], "Track an object, then go to a tracked frame to step through it."
    )
    large = {
        "F5": (feed.add("stages", stages, visible=False), "Step Through This Frame", (720, 480)),
        "F6": (
            window.add_dock("settings", "Tracker settings", SettingsPanel(window.document), visible=False),
            "Tracker Settings",
            (380, 560),
        ),
        "F7": (
            window.add_dock("compare", "Compare", ComparePanel(window), visible=False),
            "Compare Trackers",
            (520, 380),
        ),
    }
    window.add_actions(
        Row(
            "Learn/Scenes", f"scene-{name}", scene.title, partial(open_lesson, name=name), needs=Needs.NOTHING
        )
        for name, scene in LESSONS.items()
    )
    window.add_actions(
        Row("Learn", dock.objectName(), text, partial(reveal, dock=dock, size=size), [key])
        for key, (dock, text, size) in large.items()
    )
    window.add_actions(
        [Row("Learn", "recompute", "Recompute Panels", lambda _: feed.recompute(), ["X"], Needs.TRACK)]
    )
    saveable = [*feed.docks.values(), large["F7"][0]]
    window.add_actions(
        [
            *(
                Row(
                    "Learn/Save Panel as Picture",
                    f"save-{d.objectName()}",
                    f"{d.windowTitle()}…",
                    partial(save_panel, dock=d),
                )
                for d in saveable
            ),
            Row("Learn", "save-run", "Save Run as Video…", save_run, needs=Needs.TRACK),
        ]
    )
    for dock in saveable:
        action = window.action(f"save-{dock.objectName()}")
        dock.windowTitleChanged.connect(lambda title, action=action: action.setText(f"{title}…"))


def reveal(window: "Window", dock: QDockWidget, size: tuple[int, int]) -> None:
    """These panels need more room than a column has, so each floats the first time. It can then be docked."""
    placed = f"placed/{dock.objectName()}"
    if not window.settings.contains(placed):
        window.settings.setValue(placed, True)
        dock.setFloating(True)
        dock.resize(*size)
        dock.move(window.mapToGlobal(QPoint(max(window.width() - size[0] - 16, 0), 80)))
    dock.show()
    dock.raise_()


async def open_lesson(window: "Window", name: str) -> None:
    def make(progress: Progress) -> tuple[Path, Box]:
        return scene_video(name, progress), scene_truth(name).box(0)

    path, box = await window.run_task("Making the scene", make)
    await window.open(path)
    if not window.document.tracks:
        window.document.add_object(0, box)
    window.tell(f"{LESSONS[name].description} Press T to track it.")
