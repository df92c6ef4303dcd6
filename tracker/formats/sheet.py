"""Rows of delimited text, as programs, people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, repeat
from typing import TypeVar

from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.limits import MAX_BOXES
from tracker.formats.numbers import Numbers, is_number
from tracker.formats.text import read_text
from tracker.labels.model import Annotation, Track

Row = TypeVar("Row", bound=tuple)

# How far down the first real row may be.
_TITLE_LINES = 100
_CHUNK = 512
_DELIMITERS = ";\t,| "

Columns = list[tuple[str, ...]]
# Each row's track, frame and box.
Entries = tuple[list[Track], list[int], list[Annotation]]
Tidy = Callable[[list[str]], list[str] | None]
Parse = Callable[[Columns], Entries]


def tuples(kind: type[Row], *columns: Iterable[object]) -> Iterator[Row]:
    """Named tuples from columns, without a call into Python for each."""
    return map(tuple.__new__, repeat(kind), zip(*columns, strict=False))


def find_start(text: str, is_start: Callable[[list[str]], bool]) -> tuple[int, str, list[str]] | None:
    """The first line that a delimiter splits into cells that pass: its index, the delimiter, the cells."""
    for index, line in enumerate(islice(io.StringIO(text[:100_000], newline=""), _TITLE_LINES)):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line.strip("\r\n ")], delimiter=delimiter, skipinitialspace=True), [])
            if is_start(cells):
                return index, delimiter, cells
    return None


class Sheet:
    """The rows from line index `start` on. While a row is being handled, messages name its line."""

    def __init__(self, incoming: Incoming, text: str, start: int, delimiter: str) -> None:
        if text.count("\n") > MAX_BOXES + _TITLE_LINES:
            raise Malformed(f"there are more lines than the limit of {MAX_BOXES:,}")
        self.numbers = Numbers(text, delimiter)
        self._incoming, self._start = incoming, start
        # StringIO would take four bytes a character.
        self._data = io.BytesIO(text.encode())
        self._size = len(self._data.getbuffer())
        self._file = io.TextIOWrapper(self._data, "utf-8", newline="")
        lines: Iterator[str] = islice(self._file, start, None)
        if delimiter == " ":
            lines = (" ".join(line.split()) for line in lines)
        self._reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)

    def __iter__(self) -> Iterator[list[str]]:
        for lines, rows in self._chunks(_CHUNK):
            for line, cells in zip(lines, rows, strict=True):
                self._incoming.place = line
                yield cells

    def header(self) -> list[str]:
        return next(self._chunks(1))[1][0]

    def load(self, tidy: Tidy, parse: Parse) -> None:
        """Add each row's box. Rows are parsed hundreds at a time, by column, which is faster.

        `tidy` gives all rows the same number of cells, or None to pass over one.
        """
        for lines, rows in self._chunks(_CHUNK):
            try:
                # Most chunks need no tidying, and one that does will not parse.
                if {*map(len, rows)} != {len(tidy(rows[0]) or ())} or not rows[0]:
                    raise Malformed
                entries = parse(list(zip(*rows, strict=True)))
            except Malformed:
                self._load_untidy(zip(lines, rows, strict=True), tidy, parse)
            else:
                self._incoming.add_all(lines, *entries)

    def _load_untidy(self, rows: Iterable[tuple[int, list[str]]], tidy: Tidy, parse: Parse) -> None:
        kept = {}
        for line, cells in rows:
            self._incoming.place = line
            if tidied := tidy(cells):
                kept[line] = tidied
        if not kept:
            return
        try:
            entries = parse(list(zip(*kept.values(), strict=True)))
        except Malformed:
            # Find the line to blame.
            for line, cells in kept.items():
                self._incoming.place = line
                parse([(cell,) for cell in cells])
            raise
        self._incoming.add_all(kept, *entries)

    def _chunks(self, size: int) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
        """Rows, and the lines on which they start."""
        while True:
            self._incoming.place = first = self._start + self._reader.line_num + 1
            self._incoming.progress(self._data.tell(), self._size)
            if not (rows := list(islice(self._reader, size))):
                return
            if self._start + self._reader.line_num + 1 - first == len(rows):
                yield range(first, first + len(rows)), rows
            else:
                heights = (1 + "".join(cells).count("\n") for cells in rows[:-1])
                yield list(accumulate(heights, initial=first)), rows


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def is_comment(cells: list[str]) -> bool:
    """A spreadsheet's error values, such as #N/A, are no comments."""
    return bool(cells) and cells[0].startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?|#{2,}", cells[0])


def is_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) >= 4 and all(map(is_number, filled[:4]))


def _is_row(line: str) -> bool:
    numeric = [is_number(cell) for cell in re.findall(f'[^{_DELIMITERS}"]+', line)]
    return sum(numeric) >= 3 or (any(numeric) and all(numeric))


def sheet_of_numbers(incoming: Incoming) -> Sheet:
    """A file that needs no header, from its first line with a number. Titles above it are passed over."""
    text = read_text(incoming)
    found = find_start(text, is_numbers)
    if found is None and text.strip():
        raise Malformed("no line near the top holds a row of numbers")
    start, delimiter, _ = found or (0, ",", [])
    above = text[:100_000].splitlines()[:start]
    # A short or damaged row of numbers is for the reader to judge: passing over it would shift the frames.
    start = next((n for n, line in enumerate(above) if _is_row(line)), start)
    incoming.notes.count(
        "Title lines passed over", sum(bool(line.strip(_DELIMITERS)) for line in above[:start])
    )
    return Sheet(incoming, text, start, delimiter)
