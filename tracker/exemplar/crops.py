"""Search regions: cut from the picture and stretched, so that the object is always the same square."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tracker.box import Box, Picture
from tracker.features.base import Geometry
from tracker.resampling import resampled

Vector = NDArray[np.float64]

_THUMBNAIL = 56


@dataclass(frozen=True)
class Region:
    """A grid of windows of `size`, reaching `reach` cells each way from `centre`. Pairs are x, y."""

    centre: Vector
    size: Vector
    reach: tuple[int, int]
    geometry: Geometry

    @cached_property
    def scale(self) -> Vector:
        """Picture pixels to a crop pixel."""
        return self.size / self.geometry.box

    @cached_property
    def step(self) -> Vector:
        """Picture pixels between windows: equation 6."""
        return self.scale * self.geometry.stride

    @cached_property
    def corner(self) -> Vector:
        return self.centre - self.step * self.reach - self.scale * self.geometry.origin

    @property
    def crop_size(self) -> tuple[int, int]:
        across, down = (2 * reach * self.geometry.stride + self.geometry.base for reach in self.reach)
        return across, down

    @property
    def box(self) -> Box:
        """What the crop covers."""
        return Box(*self.corner.tolist(), *(self.scale * self.crop_size).tolist())

    @property
    def grid_box(self) -> Box:
        """What a map with a value for each window's centre covers."""
        return Box.around(*self.centre.tolist(), *(self.step * (2 * np.array(self.reach) + 1)).tolist())

    @cached_property
    def centres(self) -> Vector:
        """Equations 4 and 5: each window's centre in the picture, rows x columns x 2."""
        across, down = self.reach
        cells = np.empty((2 * down + 1, 2 * across + 1, 2))
        cells[..., 0], cells[..., 1] = np.arange(-across, across + 1), np.arange(-down, down + 1)[:, None]
        return self.centre + cells * self.step

    @property
    def middle(self) -> tuple[int, int]:
        """Row and column of the window at the centre."""
        return self.reach[1], self.reach[0]

    @property
    def middle_corners(self) -> Vector:
        """That window's top-left and bottom-right corners in the crop."""
        return (self.centre + self.size * [[-0.5], [0.5]] - self.corner) / self.scale

    def cell_at(self, point: Vector) -> tuple[int, int]:
        """Row and column of the window nearest to a point of the picture."""
        reach = np.array(self.reach)
        column, row = (
            (np.rint((point - self.centre) / self.step).clip(-reach, reach) + reach).astype(int).tolist()
        )
        return row, column

    def crop(self, picture: Picture) -> Picture:
        return resampled(picture, self.box, self.crop_size)


def thumbnail(picture: Picture, box: Box) -> Picture:
    scale = _THUMBNAIL / max(box.w, box.h)
    return resampled(picture, box, (max(round(box.w * scale), 4), max(round(box.h * scale), 4)))
