"""How long work reports itself."""

from collections.abc import Callable

# Called with the amount done and the total. It may raise `Cancelled`.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """For callers who are not watching."""
