"""The very sparse random matrix R of v = Rx, kept as rectangles and applied through an integral image."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tracker.box import Picture
from tracker.snapshot import Floats

Integers = NDArray[np.intp]
Sums = NDArray[np.uint32]
MOST_RECTANGLES = 4


@dataclass(frozen=True)
class Matrix:
    """Rectangles x, y, w, h within the window; the feature that each is part of, and its weight there.

    They come in rounds: the first rectangle of every feature, then every second one, and so on. Features with
    more rectangles come first, so each round is for a leading run of the features.
    """

    rectangles: Integers
    features: Integers
    weights: Floats


def random_matrix(random: np.random.Generator, count: int, width: int, height: int) -> Matrix:
    """Each feature is two to four rectangles, with weights ±1/sqrt(their number)."""
    sizes = np.sort(random.integers(2, MOST_RECTANGLES, count, endpoint=True))[::-1]
    features = np.concatenate([np.flatnonzero(sizes > done) for done in range(MOST_RECTANGLES)])
    corners = random.integers(0, (width, height), (len(features), 2))
    extents = random.integers(1, (width, height) - corners, endpoint=True)
    weights = random.choice((-1, 1), len(features)) / np.sqrt(sizes[features])
    return Matrix(np.hstack([corners, extents]), features, weights.astype(np.float32))


def cut(picture: Picture, left: int, top: int, width: int, height: int) -> Picture:
    """A region of the picture, whose edge pixels go on beyond it."""
    x0, y0 = min(max(left, 0), picture.shape[1] - 1), min(max(top, 0), picture.shape[0] - 1)
    inside = picture[y0 : max(top + height, y0 + 1), x0 : max(left + width, x0 + 1)]
    above, before = min(max(-top, 0), height - len(inside)), min(max(-left, 0), width - inside.shape[1])
    below, after = height - len(inside) - above, width - inside.shape[1] - before
    return cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REPLICATE)  # type: ignore[return-value]


class Projection:
    """v = Rx for many windows of a region at once. `places` are their corners, n x (x, y)."""

    def __init__(self, matrix: Matrix) -> None:
        x, y, w, h = matrix.rectangles.T
        self._corners = ((y + h, x + w), (y, x), (y, x + w), (y + h, x))
        self._weights = matrix.weights[:, None]
        self._rounds = np.flatnonzero(matrix.features == 0)[1:]

    def scattered(self, integral: Sums, places: Integers) -> Floats:
        """Places x features."""
        stride = integral.shape[1]
        starts = places[:, 1] * stride + places[:, 0]
        return self._mix(lambda y, x: integral.take((y * stride + x)[:, None] + starts))

    def on_lattice(self, integral: Sums, places: Integers, step: int) -> Floats:
        """The same for places that fill much of a lattice: copying whole blocks is several times quicker."""
        first = places.min(0)
        columns, rows = ((places - first) // step).T
        shape = (rows.max() * step + 1, columns.max() * step + 1)
        blocks = sliding_window_view(integral[first[1] :, first[0] :], shape)[..., ::step, ::step]
        values = self._mix(lambda y, x: blocks[y, x].reshape(len(x), -1))
        return values[rows * blocks.shape[3] + columns]

    def _mix(self, read: Callable[[Integers, Integers], Sums]) -> Floats:
        far, near, right, below = self._corners
        sums = read(*far)
        sums += read(*near)
        sums -= read(*right)
        sums -= read(*below)
        # Not a matrix product: at this size BLAS's threads cost ten times the work on a busy machine.
        values, *rounds = np.split(np.multiply(sums, self._weights, dtype=np.float32), self._rounds)
        for terms in rounds:
            values[: len(terms)] += terms
        return values.T


def integral_image(region: Picture) -> Sums:
    """Running sums of the grey levels. Unsigned, so that a rectangle's sum is exact even where they wrap."""
    return cv2.integral(cv2.cvtColor(region, cv2.COLOR_RGB2GRAY), sdepth=cv2.CV_32S).view(np.uint32)
