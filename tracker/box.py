"""Boxes: float x, y, w, h in pixels of the upright frame, from its top-left edge."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tracker.errors import UserError

# An upright RGB picture, H x W x 3.
Picture = NDArray[np.uint8]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre_x: float, centre_y: float, w: float, h: float) -> "Box":
        return cls(float(centre_x - w / 2), float(centre_y - h / 2), float(w), float(h))

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def share_inside(self, width: int, height: int) -> float:
        """How much of the box lies on a picture of that size, from 0 to 1."""
        across = min(self.x + self.w, width) - max(self.x, 0)
        down = min(self.y + self.h, height) - max(self.y, 0)
        return max(across, 0) * max(down, 0) / (self.w * self.h)


def checked_box(values: Iterable[float], width: int, height: int) -> Box:
    """The box, if a tracker can start from it on a picture of that size."""
    numbers = [float(value) for value in values]
    text = ",".join(f"{number:g}" for number in numbers)
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)):
        raise UserError(f"A box is four finite numbers x,y,w,h, not {text}.")
    box = Box(*numbers)
    if min(box.w, box.h) < 1:
        raise UserError(f"The box {text} has no size: its width and height must be 1 px or more.")
    if box.share_inside(width, height) == 0:
        raise UserError(f"The box {text} lies outside the {width}x{height} picture.")
    return box


def iou(first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
    """Intersection over union of boxes shaped (..., 4), broadcast against each other."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    far = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    common = (far - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(-1)
    return common / (a[..., 2:].prod(-1) + b[..., 2:].prod(-1) - common + 1e-9)
