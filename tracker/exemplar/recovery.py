"""Picking an object up again where it was not expected, without taking a look-alike for it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.base import Status
from tracker.box import Box, Picture
from tracker.exemplar.belief import Belief
from tracker.exemplar.course import Course
from tracker.exemplar.crops import Region, thumbnail
from tracker.exemplar.locating import Finding
from tracker.exemplar.regions import wide_region

# To draw the box away, a far candidate must be this many times as like the object as the near one.
_BETTER_THAN_NEAR = 1.4

# The Bhattacharyya coefficient between the colours of a candidate and of the most alike exemplar.
_LEAST_COLOUR_MATCH = 0.65
_BINS = 6
# A candidate must be this many times as like the object as whatever stood near there beside the object.
_MARGIN = 1.15
# Copying a picture is the one cost that grows with its size, so it is done rarely.
_FRAMES_BETWEEN_COPIES = 12


# Finds the best of the allowed windows of a region of a picture.
Finder = Callable[[Picture, Region, NDArray[np.bool_] | bool], Finding]


class Recovery:
    """Keeps a recent picture on which the object was clear. Whatever else was on it is not the object."""

    def __init__(self, picture: Picture, box: Box, belief: Belief) -> None:
        self._belief = belief
        self._picture, self._box, self._copied_at = picture.copy(), box, 0
        self._size, self.looks_in_vain = np.array(box[2:]), 0

    def seen_clearly(self, picture: Picture, box: Box, age: int) -> None:
        self._size, self.looks_in_vain = np.array(box[2:]), 0
        if age - self._copied_at >= _FRAMES_BETWEEN_COPIES:
            self._picture, self._box, self._copied_at = picture.copy(), box, age

    def look_wider(self, picture: Picture, course: Course, near: Finding, find: Finder) -> Finding | None:
        """The object, if this turn's region shows it much more clearly than `near` does."""
        geometry = near.response.sight.region.geometry
        region = wide_region(course.centre, self._size, geometry, course.extent, self.looks_in_vain)
        self.looks_in_vain += 1
        far = find(picture, region, True)
        better = far.likeness > _BETTER_THAN_NEAR * near.likeness or self._belief.status is Status.LOST
        return far if better and self.confirms(picture, far, find) else None

    def confirms(self, picture: Picture, candidate: Finding, find: Finder) -> bool:
        if not (self._belief.recognises(candidate) and _has_its_colours(candidate, picture)):
            return False
        seen = candidate.response.sight.region
        region = wide_region(candidate.centre, seen.size, seen.geometry, np.array(picture.shape[1::-1]), 0)
        clear_of_the_object = (np.abs(region.centres - self._box.centre) / self._box[2:]).max(-1) > 0.7
        return candidate.likeness > _MARGIN * find(self._picture, region, clear_of_the_object).likeness


def _has_its_colours(candidate: Finding, picture: Picture) -> bool:
    """The detectors go mostly by shape, so they take the same thing in other colours for the object."""
    colours = _colours(thumbnail(picture, candidate.box))
    ensemble = candidate.response.ensemble
    exemplars = (ensemble.exemplars[row] for row in [*range(ensemble.long_term), *ensemble.selected[-20:]])
    return any(colours @ _colours(each.thumbnail) >= _LEAST_COLOUR_MATCH for each in exemplars)


def _colours(picture: Picture) -> np.ndarray:
    """The square root of the colour histogram of a box's middle, where there is least background."""
    rows, columns = (side // 5 for side in picture.shape[:2])
    middle = picture[rows : picture.shape[0] - rows, columns : picture.shape[1] - columns]
    counts = cv2.calcHist([middle], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3).ravel()
    return np.sqrt(counts / counts.sum())
