"""Commands that move through the video and choose what to work on."""

from typing import TYPE_CHECKING

from ect_gui.commands.editing import info, project

if TYPE_CHECKING:
    from ect_gui.window import Window


def step(window: "Window", by: int) -> None:
    window.document.go_to(window.document.frame + by)


def to_keyframe(window: "Window", way: int) -> None:
    """Past a track's last keyframe, go to the end of its boxes."""
    document, track = window.document, info(window).id
    target = project(window).next_mark(track, document.frame, way)
    if target is None and (span := project(window).span(track)):
        target = span[-1 if way > 0 else 0]
    if target is not None and (target - document.frame) * way > 0:
        document.go_to(target)


def next_object(window: "Window", way: int, anywhere: bool = False) -> None:
    """Go round the objects on this frame; round all of them if asked, or if the frame has no other."""
    document = window.document
    here = [key for key in document.tracks if key in document.boxes and not document.tracks[key].hidden]
    order = (here if set(here) - {document.selected} and not anywhere else list(document.tracks))[::way]
    if order:
        later = (key for key in order if document.selected is None or (key - document.selected) * way > 0)
        document.select(next(later, order[0]))


def start_range(window: "Window") -> None:
    document = window.document
    document.select_range(range(document.frame, max(document.frames.stop, document.frame + 1)))


def end_range(window: "Window") -> None:
    document = window.document
    document.select_range(range(min(document.frames.start, document.frame), document.frame + 1))


def select_track(window: "Window") -> None:
    window.document.select_range(project(window).span(info(window).id))


def set_speed(window: "Window", speed: float) -> None:
    window.playback.set_speed(speed)


def has_speed(window: "Window", speed: float) -> bool:
    return window.playback.speed == speed
