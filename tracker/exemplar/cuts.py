"""Noticing that a video has cut to another scene."""

import cv2
import numpy as np

from tracker.box import Box, Picture
from tracker.resampling import resampled

_SIZE = (24, 16)
# In grey levels: the mean difference between two frames' miniatures, and how many times the recent one it is.
_LEAST_CHANGE = 22
_SUDDEN = 3.5


class CutDetector:
    """A cut changes the whole picture much, and far more than the frames before it did."""

    def __init__(self, picture: Picture) -> None:
        self._last = _miniature(picture)
        # Until there is a history, allow for a fast camera.
        self._recent_change = 10.0

    def is_cut(self, picture: Picture) -> bool:
        miniature = _miniature(picture)
        change = float(np.abs(miniature - self._last).mean())
        cut = change > max(_LEAST_CHANGE, _SUDDEN * self._recent_change)
        self._last = miniature
        self._recent_change += (change - self._recent_change) / 4
        return cut


def _miniature(picture: Picture) -> np.ndarray:
    """Less its mean brightness, so that a flash or a change of exposure is no cut."""
    small = resampled(picture, Box(0, 0, *picture.shape[1::-1]), _SIZE).astype(np.float32)
    return cv2.blur(small - small.mean(), (3, 3))
