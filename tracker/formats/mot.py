"""MOTChallenge and CVAT's MOT. They differ in where pixels count from, and in CVAT's list of labels."""

import configparser
from contextlib import suppress
from functools import cache
from itertools import repeat

from tracker.box import Box
from tracker.formats.incoming import Incoming, Malformed, parent_of
from tracker.formats.notes import listed
from tracker.formats.numbers import Numbers
from tracker.formats.outgoing import Outgoing
from tracker.formats.sheet import Columns, Entries, is_blank, is_comment, sheet_of_numbers, tuples
from tracker.formats.text import read_text
from tracker.labels.model import Annotation, Source

# The attribute for a ground-truth row that evaluation is told to ignore.
IGNORED = "ignored"
_IGNORED = {IGNORED: True}
_OCCLUDED_BELOW = 0.5


def read(incoming: Incoming) -> None:
    _read(incoming, origin=1)


def read_cvat(incoming: Incoming) -> None:
    _read(incoming, origin=0)


def write(out: Outgoing) -> None:
    _write(out, origin=1, visibility=("1", "0"), names_file=False)


def write_cvat(out: Outgoing) -> None:
    _write(out, origin=0, visibility=("1.0", "0.0"), names_file=out.folder is not None)


def _read(incoming: Incoming, origin: int) -> None:
    _read_sequence_info(incoming)
    names_file = incoming.folder / "labels.txt"
    names = read_text(incoming, names_file).splitlines() if names_file.is_file() else []
    sheet = sheet_of_numbers(incoming)
    numbers, width = sheet.numbers, 0
    meaning = cache(lambda *cells: _meaning(numbers, names, cells))

    def tidy(cells: list[str]) -> list[str] | None:
        nonlocal width
        if width and len(cells) == width and cells[0].isdigit():
            return cells
        while cells and not cells[-1].strip():
            cells.pop()
        if is_blank(cells) or is_comment(cells):
            return None
        width = width or len(cells)
        if len(cells) != width or not 6 <= width <= 10:
            raise Malformed(f"the row has {len(cells)} cells; MOT has the same 6 to 10 on every row")
        return cells

    def parse(cells: Columns) -> Entries:
        frames, keys = numbers.wholes(cells[0]), [n if n >= 0 else None for n in numbers.wholes(cells[1])]
        x, y, w, h = map(numbers.reals, cells[2:6])
        # With ten columns, the last three are a position in the world.
        rest = cells[6 : 7 if width == 10 else 9] or [("1",) * len(keys)]
        label, source, confidence, occluded, attributes = zip(*map(meaning, *rest), strict=True)
        boxes = tuples(Box, [left - origin for left in x], [top - origin for top in y], w, h)
        annotations = tuples(
            Annotation, boxes, source, confidence, occluded, repeat(False), repeat(None), attributes
        )
        tracks = map(incoming.track, keys, label)
        incoming.notes.count("Boxes with no id, each made a track of its own", keys.count(None))
        return [*tracks], frames, [*annotations]

    sheet.load(tidy, parse)
    if incoming.has_frame(0):
        incoming.notes.say("The file has a frame 0, so its frames were counted from 0, not from 1 as in MOT.")
    else:
        incoming.shift_frames(-1)


def _meaning(
    numbers: Numbers, names: list[str], cells: tuple[str, ...]
) -> tuple[str, Source, float, bool, dict[str, bool] | None]:
    """What the columns after the box say: a score alone, or a flag, the class and the visibility."""
    score = numbers.real(cells[0])
    number = numbers.whole(cells[1]) if len(cells) > 1 else -1
    label = (
        names[number - 1].strip() if 0 < number <= len(names) else f"class {number}" if number >= 0 else ""
    )
    occluded = len(cells) > 2 and 0 <= numbers.real(cells[2]) < _OCCLUDED_BELOW
    if score == 1 or (score == 0 and number >= 0):
        return label, Source.MANUAL, 1.0, occluded, None if score else _IGNORED
    return label, Source.TRACKED, 1.0 if score == -1 else min(1.0, max(0.0, score)), occluded, None


def _read_sequence_info(incoming: Incoming) -> None:
    folder = incoming.folder
    file = (parent_of(folder) if folder.name == "gt" else folder) / "seqinfo.ini"
    if file.is_file():
        parser = configparser.ConfigParser(interpolation=None)
        # The boxes do not depend on this file, and a format that needs the size will ask for the video.
        with suppress(configparser.Error, KeyError, ValueError):
            parser.read_string(read_text(incoming, file))
            info, footage = parser["Sequence"], incoming.footage
            footage.size = int(info["imWidth"]), int(info["imHeight"])
            footage.frames, footage.fps = int(info["seqLength"]), float(info["frameRate"])


def _write(out: Outgoing, origin: int, visibility: tuple[str, str], names_file: bool) -> None:
    shift = int(any(track.id < 1 for track in out.labels.tracks))
    if shift:
        out.notes.say("MOT's ids count from 1, so every id was raised by 1.")
    classes = out.classes
    with out.open() as file:
        for frame, boxes in out.each_frame():
            for track, ((x, y, w, h), _, _, occluded, _, _, own) in boxes:
                counted = (own or {}).get(IGNORED, track.attributes.get(IGNORED)) is not True
                file.write(
                    "%d,%d,%.2f,%.2f,%.2f,%.2f,%d,%d,%s\n"  # noqa: UP031 (the fastest way)
                    % (
                        *(frame + 1, track.id + shift, x + origin, y + origin, w, h),
                        *(counted, classes[track.label] + 1, visibility[occluded]),
                    )
                )
    if names_file:
        with out.open("gt/labels.txt") as file:
            file.writelines(" ".join(label.splitlines()) + "\n" for label in classes)
    elif len(classes) > 1 or not origin:
        numbered = listed(f"{n + 1} = {label}" for label, n in classes.items())
        out.notes.say(f"Labels were written as class numbers: {numbered}.")
    if out.folder is not None:
        _write_sequence_info(out)


def _write_sequence_info(out: Outgoing) -> None:
    footage = out.footage
    if footage.size and footage.frames and footage.fps:
        # datumaro takes neither a fractional rate nor spaces round "=".
        with out.open("seqinfo.ini") as file:
            file.write(
                f"[Sequence]\nname=sequence\nimDir=img1\nframeRate={max(1, round(footage.fps))}\n"
                f"seqLength={footage.frames}\nimWidth={footage.size[0]}\nimHeight={footage.size[1]}\n"
                "imExt=.jpg\n"
            )
