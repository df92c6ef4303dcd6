"""Sentences about what an import passed over or an export could not hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice


class Notes:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._sentences: dict[str, None] = {}

    def say(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def count(self, what: str, amount: int = 1) -> None:
        """Gather repeats into one sentence, "what: total."."""
        self._counts[what] += amount

    def __iter__(self) -> Iterator[str]:
        yield from self._sentences
        yield from (f"{what}: {total:,}." for what, total in self._counts.items() if total)


def listed(names: Iterable[str], most: int = 12) -> str:
    shown = list(islice(names, most + 1))
    return ", ".join(shown if len(shown) <= most else [*shown[:most], "…"])
