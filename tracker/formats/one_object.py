"""OTB, VOT, GOT-10k and LaSOT: one object, and one line for each frame."""

import math
import re
from collections.abc import Collection

from tracker.box import Box
from tracker.formats.detection import LASOT_FLAGS
from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.outgoing import Outgoing
from tracker.formats.shapes import enclosing
from tracker.formats.sheet import is_blank, is_comment, sheet_of_numbers
from tracker.formats.text import read_text
from tracker.labels.model import Annotation

# The one OTB sequence whose truth starts late: its folder, its lines and its frames.
_DAVID = ("David", 471, 770)


def read_otb(incoming: Incoming) -> None:
    lines = _read(incoming, origin=1)
    if incoming.video is None or lines == len(incoming.video):
        return
    if (incoming.folder.name, lines, len(incoming.video)) == _DAVID:
        incoming.shift_frames(len(incoming.video) - lines)
        incoming.notes.say(
            "OTB's truth for David starts on its 300th picture, so the boxes start on frame 299."
        )
    else:
        incoming.notes.say(f"The file has {lines} lines for {len(incoming.video)} frames; line 1 is frame 0.")


def read_vot(incoming: Incoming) -> None:
    _read(incoming, occluded=_frames_marked(incoming, ["occlusion.tag", "occlusion.label"]))


def read_got10k(incoming: Incoming) -> None:
    # cover.label grades the visible share from 0 to 8, in steps of 15%; up to 3 is 45% or less.
    occluded = _frames_marked(incoming, ["cover.label"], marks=("0", "1", "2", "3"))
    _read(incoming, absent=_frames_marked(incoming, ["absence.label"]), occluded=occluded)


def read_lasot(incoming: Incoming) -> None:
    _read(incoming, absent=_frames_marked(incoming, [*LASOT_FLAGS, f"absent/{incoming.file.name}"]))


def _frames_marked(incoming: Incoming, names: list[str], marks: Collection[str] = ("1",)) -> set[int]:
    """The frames that any of these files marks. A file may be missing, or shorter than the sequence."""
    frames: set[int] = set()
    for file in (incoming.folder / name for name in names):
        if file.is_file():
            values = re.findall(r"[^\s,;]+", read_text(incoming, file))
            if not all(value.isdigit() for value in values):
                raise Malformed(f"{file.name}, beside it, should hold one whole number for each frame")
            frames.update(frame for frame, value in enumerate(values) if value in marks)
    return frames


def _read(
    incoming: Incoming, origin: int = 0, absent: Collection[int] = (), occluded: Collection[int] = ()
) -> int:
    sheet, track = sheet_of_numbers(incoming), incoming.track(1, "")
    frame, blank = -1, None
    for cells in sheet:
        if is_blank(cells):
            blank = blank or incoming.place
            continue
        if is_comment(cells):
            continue
        if blank:
            incoming.place = blank
            raise Malformed("a blank line may or may not be a frame; delete it, or write NaN,NaN,NaN,NaN")
        frame += 1
        while not cells[-1].strip():
            cells.pop()
        box = _box(incoming, sheet.numbers.reals(cells))
        if box is None or frame in absent:
            incoming.notes.count("Frames on which the object is absent")
            if frame - 1 in track.boxes:
                track.outside.append(frame)
        else:
            box = Box(box.x - origin, box.y - origin, box.w, box.h)
            incoming.add(track, frame, Annotation(box, occluded=frame in occluded))
    return frame + 1


def _box(incoming: Incoming, values: list[float]) -> Box | None:
    # VOT writes a lone code on a frame that has no region.
    if values in ([0], [1], [2]) or any(map(math.isnan, values)):
        return None
    if len(values) == 4:
        return Box(*values) if max(values[2:]) > 0 else None
    if len(values) < 6 or len(values) % 2:
        raise Malformed(f"the line has {len(values)} numbers, which make neither a box nor a polygon")
    incoming.notes.count("Polygons replaced by the upright box round them")
    return enclosing(values[::2], values[1::2])


def write_otb(out: Outgoing) -> None:
    boxes = out.labels.tracks[0].boxes if out.labels.tracks else {}
    frames = range(max(out.footage.frames or 0, max(boxes, default=-1) + 1))
    with out.open() as file:
        for frame in out.watched(frames):
            x, y, w, h = boxes[frame].box if frame in boxes else [math.nan] * 4
            file.write(f"{x + 1:.2f},{y + 1:.2f},{w:.2f},{h:.2f}\n".replace("nan", "NaN"))
    out.notes.count(
        "OTB has no mark for absence; frames with no box, written as NaN", len(frames) - len(boxes)
    )
