"""Rows of delimited text, as programs, people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.numbers import Numbers, is_number
from tracker.formats.text import read_text

# How far down the first real row may be.
_TITLE_LINES = 100
_DELIMITERS = ";\t,| "
_STARTS_ROW = re.compile(r"\s*-?[\d.]+\s*($|[;\t,| ]+-?\d)")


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
        self.numbers = Numbers(text, delimiter)
        self._incoming, self._text, self._start, self._delimiter = incoming, text, start, delimiter

    def __iter__(self) -> Iterator[list[str]]:
        incoming, start = self._incoming, self._start
        # StringIO would take four bytes a character.
        data = io.BytesIO(self._text.encode())
        total = len(data.getbuffer())
        lines: Iterator[str] = islice(io.TextIOWrapper(data, "utf-8", newline=""), start, None)
        if self._delimiter == " ":
            lines = (" ".join(line.split()) for line in lines)
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        line = 0
        for cells in reader:
            incoming.place = start + line + 1
            if not line % 4096:
                incoming.progress(0 if data.closed else data.tell(), total)
            yield cells
            line = reader.line_num
        incoming.place = None


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def is_comment(cells: list[str]) -> bool:
    return bool(cells) and cells[0].startswith("#") and not cells[0].rstrip().endswith(("!", "?", "/A", "##"))


def is_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) >= 4 and all(map(is_number, filled[:4]))


def sheet_of_numbers(incoming: Incoming) -> Sheet:
    """A file that needs no header, from its first line with a number. Titles above it are passed over."""
    text = read_text(incoming)
    found = find_start(text, is_numbers)
    if found is None and text.strip():
        raise Malformed("no line near the top holds a row of numbers")
    start, delimiter, _ = found or (0, ",", [])
    above = text[:100_000].splitlines()[:start]
    # A short or damaged row of numbers is for the reader to judge: passing over it would shift the frames.
    start = next((n for n, line in enumerate(above) if _STARTS_ROW.match(line)), start)
    incoming.notes.count(
        "Title lines passed over", sum(bool(line.strip(_DELIMITERS)) for line in above[:start])
    )
    return Sheet(incoming, text, start, delimiter)
