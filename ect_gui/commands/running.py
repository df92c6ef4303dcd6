"""Commands that start and pause the tracker."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog

from ect_gui.commands.editing import box_here, info
from ect_gui.requests import Fill, Follow, Reach
from ect_gui.views import dialogs
from tracker.labels.schema import ALL_FRAMES

if TYPE_CHECKING:
    from ect_gui.window import Window


def follow(window: "Window", way: int, every: bool = False) -> None:
    document = window.document
    if window.tracking.asked_for:
        window.tracking.pause()
    elif (tracks := _tracks(window, every)) and (every or document.selected is None or box_here(window)):
        window.tracking.request(Follow(tracks, document.frame, way, window.tracking.reach))


def fill(window: "Window", every: bool = False) -> None:
    """It waits its turn, so that one object after another can be keyframed and left to fill."""
    if tracks := _tracks(window, every):
        window.tracking.request(Fill(tracks, [window.document.range or ALL_FRAMES]))


def _tracks(window: "Window", every: bool) -> list[int]:
    """The selected object, or all of them if none is selected."""
    document = window.document
    if not document.tracks:
        window.tell("Drag a box around an object first.")
    elif every or document.selected is None:
        return list(document.tracks)
    elif info(window).locked:
        window.tell(f"{info(window).name} is locked; unlock it to track it.")
    else:
        return [document.selected]
    return []


def set_reach(window: "Window", reach: Reach) -> None:
    window.tracking.reach = reach
    window.refresh()


async def ask_reach(window: "Window") -> None:
    dialog = QInputDialog(window)
    dialog.setWindowTitle("How Far")
    dialog.setLabelText("Frames to track each time:")
    dialog.setIntRange(1, 10_000_000)
    dialog.setIntValue(window.tracking.reach.frames or 50)
    if await dialogs.finished(dialog):
        set_reach(window, Reach(True, dialog.intValue()))


async def offer_cpu(window: "Window", error: Exception, request: Follow | Fill) -> None:
    if await dialogs.ask(window, f"{error} The boxes found so far are kept.", ["Go On with the CPU"]):
        window.document.set_choice(replace(window.document.choice, device="cpu"))
        window.tracking.request(request)
