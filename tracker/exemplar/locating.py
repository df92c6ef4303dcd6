"""From a search's maps to a box."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.box import Box
from tracker.exemplar.crops import Vector
from tracker.exemplar.looking import Floats, Response

K = dict(qpow=0.5, prior=0.9, lda_pos=0.0)


@dataclass(frozen=True)
class Finding:
    """The best place in a response. `rival` is the next peak's height as a share of this one's."""

    response: Response
    peak: tuple[int, int]
    centre: Vector
    size: Vector
    score: float
    long_term: float
    quality: float
    rival: float

    @property
    def box(self) -> Box:
        return Box.around(*self.centre.tolist(), *self.size.tolist())

    @property
    def strength(self) -> float:
        """How well detectors and refiner agree that this is the object, from 0 to 1."""
        return float(np.sqrt(np.clip(self.score, 0, 1) * self.quality))


def peaks(scores: NDArray) -> list[tuple[int, int]]:
    """Non-maximum suppression, step 3 of Algorithm 1: the windows that no neighbour beats, best first."""
    rows, columns = np.nonzero((scores >= cv2.dilate(scores, np.ones((3, 3)))) & np.isfinite(scores))
    order = np.argsort(-scores[rows, columns], kind="stable")
    return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))


def subcell_offset(scores: Floats, row: int, column: int) -> Vector:
    """Where parabolas through a window and its neighbours peak, in cells from it: x, y."""
    offset = np.zeros(2)
    for axis, (line, at) in enumerate(((scores[row], column), (scores[:, column], row))):
        if 0 < at < len(line) - 1 and (bend := 2 * line[at] - line[at - 1] - line[at + 1]) > 0:
            offset[axis] = (line[at + 1] - line[at - 1]) / (2 * bend)
    return offset.clip(-0.5, 0.5)


def locate(response: Response, allowed: NDArray[np.bool_], prior: NDArray | float, subcell: bool) -> Finding:
    """The best of the `allowed` windows, each of which is favoured by its `prior`."""
    region, scores = response.sight.region, response.scores
    merit = scores if response.quality is None else scores.clip(1e-3) * response.quality ** K["qpow"]
    ranked = peaks(np.where(allowed, merit * prior, -np.inf))
    # A flat map, as of a blank picture, gives no reason to move.
    peak = ranked[0] if np.ptp(merit) > 1e-6 else region.reach[::-1]
    rival = max((merit[other] for other in ranked[1:4]), default=0) / max(merit[peak], 1e-6)
    centre, size = region.centres[peak] + subcell * subcell_offset(scores, *peak) * region.step, region.size
    near = tuple(slice(max(at - 1, 0), at + 2) for at in peak)
    quality = float(np.clip(scores[peak], 0, 1))
    if response.edges is not None and response.quality is not None:
        weights = merit[near] ** 2 + 1e-12
        corners = (np.tensordot(weights, response.edges[near], 2) / weights.sum()).reshape(2, 2)
        centre = K["lda_pos"] * centre + (1 - K["lda_pos"]) * (region.corner + corners.mean(0) * region.scale)
        size = ((corners[1] - corners[0]) * region.scale).clip(region.size / 2, region.size * 2)
        quality = float(response.quality[near].max())
    score, long_term = float(scores[near].max()), float(response.long_term[near].max())
    return Finding(response, peak, centre, size, score, long_term, quality, float(rival))
