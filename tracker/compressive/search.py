"""The sets of places of the paper's algorithm, and the search over them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from tracker.compressive.measurements import Integers
from tracker.compressive.settings import DENSE, CompressiveSettings
from tracker.snapshot import Floats


class Scan(NamedTuple):
    """Moves x, y from the last place, `step` pixels apart, with their scores."""

    moves: Integers
    scores: Floats
    step: int

    @property
    def best(self) -> Integers:
        return self.moves[self.scores.argmax()]


@cache
def ring(outer: float, inner: float = 0, step: int = 1) -> Integers:
    """The moves with inner <= distance < outer, nearest first, so that a tie leaves the box where it is."""
    axis = np.arange(-(outer // step), outer // step + 1).astype(int) * step
    moves = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
    distances = np.hypot(*moves.T)
    order = distances.argsort(kind="stable")
    return moves[order[(inner <= distances[order]) & (distances[order] < outer)]]


def search(score: Callable[[Integers, int], Floats], settings: CompressiveSettings) -> list[Scan]:
    """Steps 1 and 2. The result is the best of the last scan."""
    step = 1 if settings.search == DENSE else settings.coarse_step
    moves = ring(settings.radius, step=step)
    scans = [Scan(moves, score(moves, step), step)]
    if step > 1:
        moves = scans[0].best + ring(settings.fine_radius)
        scans.append(Scan(moves, score(moves, 1), 1))
    return scans


def score_map(scans: list[Scan], reach: int) -> Floats:
    """The scores of moves up to `reach`, a cell for each pixel; NaN where none was taken."""
    scores = np.full((2 * reach + 1,) * 2, np.nan, np.float32)
    for scan in scans:
        for down, across in np.ndindex(scan.step, scan.step):
            x, y = (scan.moves + reach + (across, down) - scan.step // 2).T
            scores[y, x] = scan.scores
    scores[np.isinf(scores)] = np.nan
    return scores
