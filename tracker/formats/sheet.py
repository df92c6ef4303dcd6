"""Rows of delimited text, as programs, people and spreadsheets save them."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice

from tracker.formats.incoming import Incoming
from tracker.formats.numbers import Numbers

# How far down the first real row may be.
_TITLE_LINES = 100
_DELIMITERS = ";\t,| "


def find_start(text: str, is_start: Callable[[list[str]], bool]) -> tuple[int, str, list[str]] | None:
    """The first line that some delimiter splits into cells that pass: its index, that delimiter, the cells."""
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
