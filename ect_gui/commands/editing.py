"""Commands that change the selected object."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog

from ect_gui.views import dialogs
from tracker.box import Box
from tracker.labels import Project, edits
from tracker.labels.history import Change, Step
from tracker.labels.model import Source
from tracker.labels.reader import TrackInfo
from tracker.labels.schema import ALL_FRAMES, OUTSIDE

if TYPE_CHECKING:
    from ect_gui.window import Window

# A step of this many boxes would freeze the window for about a third of a second.
_LONG_STEP = 100_000


def project(window: "Window") -> Project:
    assert window.document.project is not None
    return window.document.project


def info(window: "Window") -> TrackInfo:
    assert window.document.selected is not None
    return window.document.tracks[window.document.selected]


def box_here(window: "Window") -> Box | None:
    """The selected object's box on this frame. If it has none, the user is told."""
    if annotation := window.document.annotation:
        return annotation.box
    window.tell(f"{info(window).name} has no box on this frame. Drag on the picture to draw one.")
    return None


def undo(window: "Window") -> None:
    """An edit made during a run is undone while the run goes on. With none, the run itself is."""
    if not project(window).can_undo or not window.tracking.asked_for:
        window.tracking.halt()
    _reverse(window, "Undo", Project.undo, project(window).done)


def redo(window: "Window") -> None:
    _reverse(window, "Redo", Project.redo, project(window).undone)


def _reverse(window: "Window", verb: str, reverse: Callable[[Project], Change], steps: list[Step]) -> None:
    if not steps:
        window.tell(f"There is nothing to {verb.lower()}.")
        return
    title = f"{verb}: {steps[-1].title}"
    if project(window).journal.size(steps[-1].id, _LONG_STEP) == _LONG_STEP:
        window.spawn(window.edit_in_background(title, reverse))
    elif window.document.edit(reverse):
        window.tell(title)


def cancel(window: "Window") -> None:
    """Back out of one thing at a time, the most recent kind first."""
    document = window.document
    if window.focusWidget() is not window.canvas:
        window.objects.show_selected()
        window.canvas.setFocus()
    elif window.canvas.busy:
        window.canvas.arm(False)
    elif document.merging is not None:
        document.start_merging(None)
    elif window.tracking.running:
        window.tracking.pause()
    elif document.range:
        document.select_range(None)
    else:
        document.select(None)


def copy(window: "Window") -> None:
    if box := box_here(window):
        window.copied = info(window), box
        window.tell(f"Copied the box of {info(window).name}.")


def paste(window: "Window") -> None:
    document = window.document
    if window.copied is not None:
        track, box = window.copied
        known = {attribute.name for attribute in project(window).attributes}
        values = {name: value for name, value in track.attributes.items() if name in known}
        document.select(document.edit(edits.add_track, document.frame, box, track.label, values))


def paste_box(window: "Window") -> None:
    if window.copied is not None:
        window.document.correct(info(window).id, window.document.frame, window.copied[1])


def delete(window: "Window") -> None:
    document, track = window.document, info(window)
    # The range may have been left selected, and its boxes are not on the picture.
    if frames := document.range:
        window.tell(f"Deleted the boxes of {track.name} on frames {frames[0]} to {frames[-1]}.")
    document.edit(edits.delete_boxes, track.id, document.frames)


def delete_rest(window: "Window") -> None:
    window.document.edit(edits.delete_boxes, info(window).id, ALL_FRAMES[window.document.frame :])


def delete_object(window: "Window") -> None:
    window.document.edit(edits.delete_track, info(window).id)


def nudge(window: "Window", by: tuple[int, int, int, int]) -> None:
    document = window.document
    if document.video and (box := box_here(window)):
        moved = Box(*(value + change for value, change in zip(box, by, strict=True)))
        if min(moved.w, moved.h) >= 1 and moved.share_inside(document.video.width, document.video.height):
            document.correct(info(window).id, document.frame, moved)


def is_keyframe(window: "Window") -> bool:
    annotation = window.document.annotation
    return annotation is not None and annotation.source is Source.MANUAL


def is_occluded(window: "Window") -> bool:
    annotation = window.document.annotation
    return annotation is not None and annotation.occluded


def is_outside(window: "Window") -> bool:
    return project(window).is_outside(info(window).id, window.document.frame)


def toggle_keyframe(window: "Window") -> None:
    document, track = window.document, info(window).id
    if is_keyframe(window):
        document.edit(edits.unset_keyframe, track, document.frame)
    elif nearest := project(window).nearest_box(track, document.frame):
        document.correct(track, document.frame, nearest.box)


def toggle_occluded(window: "Window") -> None:
    document = window.document
    if document.range or box_here(window):
        outline = project(window).outline(info(window).id, document.frames)
        everywhere = outline.occluded[outline.sources != OUTSIDE].all()
        document.edit(edits.set_occluded, info(window).id, document.frames, not everywhere)


def toggle_outside(window: "Window") -> None:
    if is_outside(window):
        toggle_keyframe(window)
    else:
        window.document.edit(edits.mark_outside, info(window).id, window.document.frame)


def toggle_lock(window: "Window") -> None:
    window.document.edit(edits.set_locked, [info(window).id], not info(window).locked)


def toggle_hidden(window: "Window") -> None:
    window.document.edit(edits.set_hidden, [info(window).id], not info(window).hidden)


def toggle_all_locks(window: "Window") -> None:
    tracks = window.document.tracks
    window.document.edit(edits.set_locked, list(tracks), not all(each.locked for each in tracks.values()))


def toggle_others_hidden(window: "Window") -> None:
    document = window.document
    others = {key: each for key, each in document.tracks.items() if key != document.selected}
    document.edit(edits.set_hidden, list(others), not all(each.hidden for each in others.values()))


async def recolour(window: "Window") -> None:
    track = info(window)
    dialog = QColorDialog(QColor(track.colour), window)
    if await dialogs.finished(dialog):
        window.document.edit(edits.recolour, track.id, dialog.selectedColor().name())


def merge(window: "Window") -> None:
    """The first press names the object to keep, and the second the one to add to it."""
    document = window.document
    kept, other = document.merging, info(window).id
    document.start_merging(other if kept is None else None)
    if kept is not None and kept != other:
        document.edit(edits.merge, kept, other)
        document.select(kept)


def split(window: "Window") -> None:
    if (new := window.document.edit(edits.split, info(window).id, window.document.frame)) is not None:
        window.document.select(new)


def interpolate(window: "Window") -> None:
    window.document.edit(edits.interpolate, info(window).id, window.document.range or ALL_FRAMES)


def hold(window: "Window") -> None:
    document = window.document
    document.edit(edits.hold, info(window).id, document.range or range(document.frame, document.frame_count))
