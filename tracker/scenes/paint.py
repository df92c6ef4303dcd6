"""What the painters share: seeded noise, colours and sprites."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Float pictures from 0 to 1. A sprite has four channels, with the colours multiplied by the fourth.
Paint = NDArray[Any]


def rgb(code: str) -> Paint:
    """The colour written as "#rrggbb"."""
    return np.frombuffer(bytes.fromhex(code[1:]), np.uint8) / np.float32(255)


def mix(first: Paint, second: Paint, share: NDArray) -> Paint:
    """`first` where the map `share` is 0, `second` where it is 1."""
    return first + (second - first) * share.clip(0, 1).astype(np.float32)[..., None]


def noise(random: np.random.Generator, height: int, width: int, cell: float, octaves: int = 4) -> Paint:
    """Fractal noise of about unit spread, whose largest features are `cell` pixels wide."""
    total = np.zeros((height, width), np.float32)
    for octave in range(octaves):
        size = cell / 2**octave
        grid = random.standard_normal((int(height / size) + 2, int(width / size) + 2), np.float32)
        total += cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC) * 0.55**octave
    return total


def sprite(colours: Paint, cover: NDArray) -> Paint:
    alpha = cover.clip(0, 1).astype(np.float32)[..., None]
    return np.dstack([colours.clip(0, 1) * alpha, alpha]).astype(np.float32)
