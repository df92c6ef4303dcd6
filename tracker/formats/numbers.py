"""Numbers as spreadsheets write them. What could be read in two ways is refused."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tracker.formats.incoming import Malformed

_TIDY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2019": "'"})
# 1,234 or 1.234: a fraction, or a thousand.
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
# A number whose comma cannot be a thousands separator.
_DECIMAL_COMMA = r"[-+]?(?:[\d.]+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}|\d+\.\d{3}),\d{3})"


class Numbers:
    """Reads the numbers of one file, which has either decimal points or decimal commas."""

    def __init__(self, text: str, delimiter: str) -> None:
        self._delimiter = delimiter
        if delimiter == ",":
            found = '"' in text and re.search(f'"{_DECIMAL_COMMA}"', text)
        else:
            edge = f'[{delimiter}"\\s]'
            found = "," in text and re.search(f"{edge}{_DECIMAL_COMMA}(?:{edge}|$)", text)
        self._mark = "," if found else "."

    def real(self, cell: str) -> float:
        try:
            if self._mark == ".":
                return float(cell)
            if "." not in cell:
                return float(cell.replace(",", "."))
        except ValueError:
            pass
        return self._unusual(cell)

    def reals(self, cells: Sequence[str]) -> list[float]:
        with suppress(ValueError):
            if self._mark == ".":
                return [*map(float, cells)]
        return [*map(self.real, cells)]

    def wholes(self, cells: Sequence[str]) -> list[int]:
        with suppress(ValueError):
            return [*map(int, cells)]
        return [*map(self.whole, cells)]

    def whole(self, cell: str) -> int:
        try:
            return int(cell)
        except ValueError:
            text = cell.strip()
        if _TWO_WAYS.fullmatch(text):
            # With semicolons, a point may be either mark even where the file shows no decimal comma.
            unsure = self._delimiter == ";" and self._mark == "."
            if text[-4] != self._mark or (unsure and not text.endswith("000")):
                return int(text[:-4] + text[-3:])
            if unsure:
                raise _two_ways(text)
        if not (number := self.real(cell)).is_integer():
            raise Malformed(f"{shown(cell)} is not a whole number")
        return int(number)

    def has_comma(self, cell: str) -> bool:
        """Whether the cell is a number with this file's decimal comma."""
        return self._mark == "," and self._delimiter != "," and bool(re.fullmatch(r"-?\d+,\d+", cell))

    def _unusual(self, cell: str) -> float:
        text = cell.translate(_TIDY).strip().removeprefix("'")
        if _TWO_WAYS.fullmatch(text) and self._mark not in text:
            raise _two_ways(text)
        if not _TWO_WAYS.fullmatch(text) and (grouped := _GROUPED.fullmatch(text)):
            text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
        try:
            return float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        except ValueError:
            raise Malformed(f"{shown(cell)} is not a number" if text else "a number is missing") from None


def is_number(cell: str) -> bool:
    return (
        re.fullmatch(r"[-+\u2212]?([.,]?\d[\d.,]*(e[-+]?\d+)?|nan)", cell.strip(), re.IGNORECASE) is not None
    )


def shown(cell: str) -> str:
    return repr(cell.strip()[:40])


def _two_ways(text: str) -> Malformed:
    return Malformed(f"{text} could be a fraction or thousands; save the file without thousands separators")
