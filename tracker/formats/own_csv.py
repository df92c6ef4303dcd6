"""The product's own CSV."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from itertools import repeat

from tracker.box import Box
from tracker.formats.attributes import SOURCES, as_text, from_text
from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.notes import listed
from tracker.formats.numbers import Numbers, is_number, shown
from tracker.formats.outgoing import Outgoing
from tracker.formats.sheet import Columns, Entries, Sheet, find_start, is_blank, is_comment, tuples
from tracker.formats.text import read_text
from tracker.labels.model import Annotation, Attribute, AttributeKind, AttributeValue, Doubt, Source

COLUMNS = "frame,track,label,x,y,w,h,confidence,source,occluded,approved,doubt"
_REQUIRED = ("frame", "x", "y", "w", "h")
_ALIASES = {"width": "w", "height": "h", "id": "track", "track_id": "track", "class": "label"}
# An attribute's column is its name after one of these, by whether it changes by frame.
_PREFIXES = {False: "track:", True: "box:"}
_FLAGS = dict.fromkeys(["", "0", "0.0", "0,0", "false", "no", "n", "falsch", "faux"], False)
_FLAGS |= dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y", "wahr", "vrai"], True)
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


def write(out: Outgoing) -> None:
    attributes = out.labels.attributes
    extra = ["time"] * (out.video is not None) + [_cell(_PREFIXES[a.by_frame] + a.name) for a in attributes]
    names = {track.id: f"{track.id},{_cell(_guarded(track.label))}" for track in out.labels.tracks}
    value_cell = lru_cache(4096, typed=True)(_value_cell)
    with out.open() as file:
        file.write(",".join([COLUMNS, *extra]) + "\n")
        for frame, boxes in out.each_frame():
            time = out.timestamp(frame)
            after = "" if out.video is None else "," if time is None else f",{time:.6f}"
            for track, (box, source, confidence, occluded, approved, doubt, own) in boxes:
                tail = after
                if attributes:
                    values = map({**track.attributes, **(own or {})}.get, (a.name for a in attributes))
                    tail += "".join(["," + value_cell(value) for value in values])
                file.write(
                    "%d,%s,%.2f,%.2f,%.2f,%.2f,%.4f,%s,%d,%d,%s%s\n"  # noqa: UP031 (the fastest way)
                    % (
                        frame,
                        names[track.id],
                        *box,
                        confidence,
                        source,
                        occluded,
                        approved,
                        doubt or "",
                        tail,
                    )
                )


def _cell(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[",;\t\r\n]', text) else text


def _guarded(label: str) -> str:
    return f"'{label}" if _FORMULA.match(label) else label


def _value_cell(value: AttributeValue | None) -> str:
    if isinstance(value, str) and (from_text(value) != value or value[:1] in "' " or _FORMULA.match(value)):
        value = f"'{value}"
    return "" if value is None else _cell(as_text(value))


def is_header(cells: list[str]) -> bool:
    """A header that says "left" is MOT's, whose frames count from 1 and whose x and y are not the box."""
    names = {*map(_column_name, cells)}
    return len(names & {*_REQUIRED}) >= 3 and not names & {"left", "bb_left"}


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip(" #\u00a0\t").lower())
    return _ALIASES.get(name, name)


def read(incoming: Incoming) -> None:
    text = read_text(incoming)
    found = find_start(text, is_header)
    if found is None:
        raise Malformed(f"no line names the columns, which must include {','.join(_REQUIRED)}")
    start, delimiter, _ = found
    sheet = Sheet(incoming, text, start, delimiter)
    header, numbers = sheet.header(), sheet.numbers
    columns, attributes = _columns(incoming, header)
    track_of = cache(lambda track, label: incoming.track(*_identity(numbers, track, label)))
    state, value = cache(_state), cache(lambda cell: _value(numbers, cell))

    def parse(cells: Columns) -> Entries:
        empty = ("",) * len(cells[0])
        frame, track, label, *box, confidence, source, occluded, approved, doubt = (
            cells[columns[name]] if name in columns else empty for name in COLUMNS.split(",")
        )
        sure = numbers.reals([cell or "1" for cell in confidence])
        if not (min(sure) >= 0 and max(sure) <= 1 and sum(sure) >= 0):
            raise Malformed("the confidence is not between 0 and 1")
        made, *flags = zip(*map(state, source, occluded, approved, doubt), strict=True)
        own: Iterable[dict[str, AttributeValue] | None] = repeat(None)
        if attributes:
            rows = zip(*(cells[index] for index in attributes.values()), strict=True)
            own = [{k: value(v) for k, v in zip(attributes, row, strict=True) if v} or None for row in rows]
        boxes = tuples(Box, *map(numbers.reals, box))
        annotations = tuples(Annotation, boxes, made, sure, *flags, own)
        return [*map(track_of, track, label)], numbers.wholes(frame), [*annotations]

    sheet.load(partial(_tidy, header, [columns[name] for name in "xywh"]), parse)


def _columns(incoming: Incoming, header: list[str]) -> tuple[dict[str, int], dict[str, int]]:
    """Where our columns are, and where the attributes are."""
    columns: dict[str, int] = {}
    attributes, unknown = {}, []
    names = [cell.strip().lower() for cell in header]
    for index, cell in enumerate(header):
        name, (prefix, _, rest) = _column_name(cell), cell.strip().partition(":")
        if rest and f"{prefix.lower()}:" in _PREFIXES.values():
            attributes[rest] = index
            by_frame = f"{prefix.lower()}:" == _PREFIXES[True]
            incoming.attributes.setdefault(rest, Attribute(rest, AttributeKind.TEXT, by_frame))
        elif name in COLUMNS.split(",") and (name == names[index] or name not in names):
            if columns.setdefault(name, index) != index:
                raise Malformed(f"there are two columns for {name}")
        elif name not in ("", "time"):
            unknown.append(cell.strip())
    if missing := [name for name in _REQUIRED if name not in columns]:
        raise Malformed(f"there is no column {missing[0]}; {','.join(_REQUIRED)} are required")
    if unknown:
        incoming.notes.say(f"Columns passed over: {listed(unknown)}.")
    return columns, attributes


def _tidy(header: list[str], box_columns: list[int], cells: list[str]) -> list[str] | None:
    width = len(header)
    if len(cells) == width and cells[box_columns[2]][:1].isdigit():
        return cells
    if is_comment(cells) or cells == header:
        return None
    if not is_blank(cells[width:]):
        raise Malformed(
            f"the row has {len(cells)} cells for {width} columns; "
            "a label or a number with a comma in it needs quotes"
        )
    cells = cells[:width] + [""] * (width - len(cells))
    # A row without a box says that the object is absent.
    return None if is_blank([cells[index] for index in box_columns]) else cells


def _identity(numbers: Numbers, track: str, label: str) -> tuple[object, str]:
    """The track's key and label. Without ids, each label is one track."""
    track, label = track.strip(), label.strip()
    if label.startswith("'") and _FORMULA.match(label):
        label = label[1:]
    return numbers.whole(track) if is_number(track) else track or (label,), label


def _state(source: str, occluded: str, approved: str, doubt: str) -> tuple[Source, bool, bool, Doubt | None]:
    made = SOURCES.get(source.strip().lower() or Source.MANUAL)
    if made is None:
        raise Malformed(f"the source {shown(source)} is none of {', '.join(SOURCES)}")
    return (
        made,
        _flag(occluded),
        _flag(approved),
        next((d for d in Doubt if d == doubt.strip().lower()), None),
    )


def _flag(cell: str) -> bool:
    try:
        return _FLAGS[cell.strip().lower()]
    except KeyError:
        raise Malformed(f"{shown(cell)} is neither 0 nor 1") from None


def _value(numbers: Numbers, cell: str) -> AttributeValue:
    if cell.startswith("'"):
        return cell[1:]
    return numbers.real(cell) if numbers.has_comma(cell) else from_text(cell)
