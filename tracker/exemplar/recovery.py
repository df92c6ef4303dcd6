"""Picking an object up again where it was not expected, without taking a look-alike for it."""

import cv2
import numpy as np

from tracker.box import Box, Picture
from tracker.exemplar.crops import Vector, thumbnail
from tracker.exemplar.locating import Finding
from tracker.exemplar.looking import Response

# The Bhattacharyya coefficient between the colours of a candidate and of the most alike exemplar.
_LEAST_LIKENESS = 0.65
_BINS = 6
# A candidate must be this many times as strong as whatever stood near there beside the object.
_MARGIN = 1.15
# Copying a picture is the one cost that grows with its size, so it is done rarely.
_FRAMES_BETWEEN_COPIES = 12


class Alibi:
    """A recent picture on which the object was clearly seen. Whatever else was on it is not the object."""

    def __init__(self, picture: Picture, box: Box) -> None:
        self.picture, self._box, self._age = picture.copy(), box, 0

    def renew(self, picture: Picture, box: Box, age: int) -> None:
        if age - self._age >= _FRAMES_BETWEEN_COPIES:
            self.picture, self._box, self._age = picture.copy(), box, age

    def others(self, response: Response) -> np.ndarray:
        """The windows, of a search on that picture, that are clear of the object."""
        apart: Vector = np.abs(response.sight.region.centres - self._box.centre) / self._box[2:]
        return apart.max(-1) > 0.7


def outshines(candidate: Finding, bystander: Finding) -> bool:
    return candidate.strength > _MARGIN * bystander.strength


def has_its_colours(candidate: Finding, picture: Picture) -> bool:
    """The detectors go mostly by shape, so they take the same thing in other colours for the object."""
    colours = _colours(thumbnail(picture, candidate.box))
    ensemble = candidate.response.ensemble
    exemplars = (ensemble.exemplars[row] for row in [*range(ensemble.long_term), *ensemble.selected[-20:]])
    return any(colours @ _colours(each.thumbnail) >= _LEAST_LIKENESS for each in exemplars)


def _colours(picture: Picture) -> np.ndarray:
    """The square root of the colour histogram of a box's middle, where there is least background."""
    rows, columns = (side // 5 for side in picture.shape[:2])
    middle = picture[rows : picture.shape[0] - rows, columns : picture.shape[1] - columns]
    counts = cv2.calcHist([middle], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3).ravel()
    return np.sqrt(counts / counts.sum())
