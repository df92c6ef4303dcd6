"""How a box's pixels moved since the last frame: precise from one frame to the next, but it drifts."""

from dataclasses import dataclass

import cv2
import numpy as np

from tracker.box import Box, Picture
from tracker.exemplar.crops import Vector
from tracker.resampling import resampled

_SIDE = 128
# The box's mean side on the patch. Small objects are enlarged less, so that the patch spans a camera's jolt.
_BOX = 44
_MOST_ZOOM = 1.3
_SMALL = 22
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.33, 0.33, 5)] * 2), -1).reshape(-1, 2)
_LUCAS_KANADE = {
    "winSize": (9, 9),
    "maxLevel": 3,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02),
}


@dataclass(frozen=True)
class Motion:
    """`agreement` is the share of points that moved as one rigid thing would."""

    shift: Vector
    growth: float
    agreement: float


class Patch:
    """The surroundings of a box on one frame."""

    def __init__(self, picture: Picture, centre: Vector, size: Vector) -> None:
        self._centre, self._size = centre, size
        mean_side = np.sqrt(size.prod())
        self._scale = np.maximum(np.sqrt(size * mean_side) / _BOX, 1 / _MOST_ZOOM)
        self._grey = self._cut(picture, centre)

    def motion(self, picture: Picture, expected: Vector) -> Motion:
        """The median motion of points that can be followed there and back; or else `expected`."""
        grey = self._cut(picture, self._centre + expected)
        points = ((_SIDE - 1) / 2 + _GRID * self._size / self._scale).astype(np.float32)
        there, found, _ = cv2.calcOpticalFlowPyrLK(self._grey, grey, points, None, **_LUCAS_KANADE)  # type: ignore[call-overload]
        back, returned, _ = cv2.calcOpticalFlowPyrLK(grey, self._grey, there, None, **_LUCAS_KANADE)  # type: ignore[call-overload]
        good = (found & returned)[:, 0].astype(bool) & (np.hypot(*(back - points).T) < 1)
        if good.sum() < 5:
            return Motion(expected, 1.0, 0.0)
        before, after = (each[good] - (_SIDE - 1) / 2 for each in (points, there))
        # Each point's distance from the others, after over before.
        spans = [np.hypot(*(each[:, None] - each).T) for each in (before, after)]
        apart = spans[0] > 0
        growth = float(_median(spans[1][apart] / spans[0][apart]))
        shifts = after - growth * before
        shift = _median(shifts)
        agreeing = np.hypot(*(shifts - shift).T) < 0.7
        # On a small object, the points' windows see mostly background.
        own = min(np.sqrt(self._size.prod()) / _SMALL, 1)
        return Motion(expected + shift * self._scale, growth, own * float(agreeing.sum()) / len(_GRID))

    def _cut(self, picture: Picture, centre: Vector) -> Picture:
        region = Box.around(*centre.tolist(), *(self._scale * _SIDE).tolist())
        return np.asarray(
            cv2.cvtColor(resampled(picture, region, (_SIDE, _SIDE), most=2), cv2.COLOR_RGB2GRAY)
        )


def _median(values: np.ndarray) -> np.ndarray:
    """Along the first axis. For so few values, `np.median` spends ten times as long on its checks."""
    ordered = np.sort(values, 0)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
