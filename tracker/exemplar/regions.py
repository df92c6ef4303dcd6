"""Where to search, and which of the searched windows are background."""

import numpy as np
from numpy.typing import NDArray

from tracker.exemplar.crops import Region, Vector
from tracker.exemplar.settings import ExemplarSettings
from tracker.features.base import Geometry

# Negatives start 5 px from the result, as in the paper, and never share its cell.
_RING_PIXELS = 5
_RING_CELLS = 0.75
# Where the radius goes with the object, so does the ring.
_SCALED_RING_BOXES = 0.38
# A radius in pixels is held between these, so that any box can move and none is too dear.
_LEAST_RADIUS_CELLS = 1.5
_MOST_RADIUS_BOXES = 1.8
# In boxes.
_WIDE_REACH = 2.4


def near_region(centre: Vector, size: Vector, geometry: Geometry, settings: ExemplarSettings) -> Region:
    if not settings.radius:
        reach = round(settings.reach * geometry.cells_a_box)
        return Region(centre, size, (reach, reach), geometry)
    across, down = (_radii(size, geometry, settings).astype(int) + max(geometry.border, 1)).tolist()
    return Region(centre, size, (across, down), geometry)


def wide_region(centre: Vector, size: Vector, geometry: Geometry, extent: Vector, turn: int) -> Region:
    """Round the last place on every other turn; between those, the picture's tiles from near to far."""
    reach = round(_WIDE_REACH * geometry.cells_a_box)
    around = Region(centre, size, (reach, reach), geometry)
    if turn % 2 == 0:
        return around
    counts = np.ceil(extent / (around.step * (2 * reach - 2)))
    lines = [(np.arange(count) + 0.5) * side / count for side, count in zip(extent, counts, strict=True)]
    tiles = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2)
    nearest_first = np.argsort(np.hypot(*(tiles - centre).T), kind="stable")
    return Region(tiles[nearest_first[turn // 2 % len(tiles)]], size, around.reach, geometry)


def searched(region: Region, settings: ExemplarSettings) -> NDArray[np.bool_]:
    """The windows within the search radius."""
    if not settings.radius:
        return np.ones(region.centres.shape[:2], bool)
    radii = _radii(region.size, region.geometry, settings) * region.step
    return (((region.centres - region.centre) / radii) ** 2).sum(-1) <= 1


def ring(region: Region, result: Vector, settings: ExemplarSettings) -> NDArray[np.bool_]:
    """The negatives: the searched windows that lie away from the result."""
    apart = region.centres - result
    pixels, cells = (np.hypot(each[..., 0], each[..., 1]) for each in (apart, apart / region.step))
    away = (
        (pixels > _RING_PIXELS) & (cells > _RING_CELLS)
        if settings.radius
        else cells > _SCALED_RING_BOXES * region.geometry.cells_a_box
    )
    return searched(region, settings) & away


def _radii(size: Vector, geometry: Geometry, settings: ExemplarSettings) -> Vector:
    """The search radius across and down, in cells."""
    boxes = np.minimum(settings.radius / size, _MOST_RADIUS_BOXES)
    return np.maximum(boxes * geometry.cells_a_box, _LEAST_RADIUS_CELLS)
