"""From a search's maps to a box."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.box import Box
from tracker.exemplar.crops import Vector
from tracker.exemplar.looking import Floats, Response

# Of the centre; the rest is the refiner's.
_DETECTORS_SHARE = 0.25
# Of the refiner's error on the drawn box: the rest goes with that one frame.
_LASTING_ERROR = 0.6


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

    @property
    def likeness(self) -> float:
        """The same by the drawn boxes alone."""
        return float(np.sqrt(np.clip(self.long_term, 0, 1) * self.quality))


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


def locate(
    response: Response,
    scores: Floats,
    allowed: NDArray[np.bool_] | bool,
    prior: NDArray | float,
    subcell: bool,
    bias: Vector,
) -> Finding:
    """The best of the `allowed` windows, each of which is favoured by its `prior`."""
    region, merit = response.sight.region, _merit(response, scores)
    ranked = peaks(np.where(allowed, merit * prior, -np.inf))
    # A blank picture gives no reason to move, and nothing to be sure of.
    if not ranked or np.ptp(response.sight.crop[::2, ::2, 1]) < 2:
        return Finding(response, region.middle, region.centre, region.size, 0.0, 0.0, 0.0, 0.0)
    peak = ranked[0]
    rival = max((float(merit[other]) for other in ranked[1:4]), default=0) / max(float(merit[peak]), 1e-6)
    centre, size = region.centres[peak], region.size
    if subcell:
        centre = centre + (subcell_offset(scores, *peak) + response.ensemble.offset) * region.step
    near = _neighbours(peak)
    score, long_term = float(response.scores[near].max()), float(response.long_term[near].max())
    quality = min(max(score, 0), 1)
    if response.quality is not None:
        corners = _fitted_corners(response, merit, peak) + bias
        # The detectors hold the box on the object, and the refiner on its outline: a blend beats either.
        centre = _DETECTORS_SHARE * centre + (1 - _DETECTORS_SHARE) * (
            region.corner + corners.mean(0) * region.scale
        )
        size = ((corners[1] - corners[0]) * region.scale).clip(region.size / 2, region.size * 2)
        quality = float(response.quality[near].max())
    return Finding(response, peak, centre, size, score, long_term, quality, min(max(rival, 0), 1))


def refiner_bias(response: Response) -> Vector:
    """What to add to the refiner's corners, from its error on the drawn box that `response` is centred on."""
    region = response.sight.region
    fitted = _fitted_corners(response, _merit(response, response.scores), region.middle)
    return _LASTING_ERROR * (region.middle_corners - fitted)


def _merit(response: Response, scores: Floats) -> Floats:
    if response.quality is None:
        return scores
    return scores.clip(1e-3) * response.quality


def _neighbours(cell: tuple[int, int]) -> tuple[slice, ...]:
    return tuple(slice(max(at - 1, 0), at + 2) for at in cell)


def _fitted_corners(response: Response, merit: Floats, cell: tuple[int, int]) -> Vector:
    """The mean of the refiner's boxes round a cell, in the crop."""
    assert response.edges is not None
    near = _neighbours(cell)
    weights = merit[near].ravel().astype(float) ** 2 + 1e-12
    return (weights @ response.edges[near].reshape(-1, 4) / weights.sum()).reshape(2, 2)
