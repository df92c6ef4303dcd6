"""The upright box round other shapes."""

import math
from collections.abc import Sequence

from tracker.box import Box

TURNED = "Rotated boxes replaced by the upright box round them"


def enclosing(xs: Sequence[float], ys: Sequence[float]) -> Box:
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def turned(box: Box, degrees: float, pivot: tuple[float, float]) -> Box:
    """`box` is turned clockwise on the screen about `pivot`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = [(x - pivot[0], y - pivot[1]) for x in (box.x, box.x + box.w) for y in (box.y, box.y + box.h)]
    return enclosing(
        [pivot[0] + x * cos - y * sin for x, y in corners], [pivot[1] + x * sin + y * cos for x, y in corners]
    )


def clipped(box: Box, width: int, height: int) -> Box | None:
    """The part of the box on the picture, if there is one."""
    left, top = max(box.x, 0), max(box.y, 0)
    right, bottom = min(box.x + box.w, width), min(box.y + box.h, height)
    return Box(left, top, right - left, bottom - top) if right > left and bottom > top else None


def whole_pixels(box: Box, width: int, height: int) -> tuple[int, int, int, int]:
    """The left, top, right and bottom edges of a box that is on the picture, at least a pixel apart."""
    left, top = min(round(box.x), width - 1), min(round(box.y), height - 1)
    return left, top, max(round(box.x + box.w), left + 1), max(round(box.y + box.h), top + 1)
