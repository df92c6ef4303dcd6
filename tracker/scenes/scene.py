"""A generated clip: any frame on request, with the true box of its object."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.box import Box, Picture
from tracker.scenes.landscape import MORNING, Palette, landscape
from tracker.scenes.paint import Paint


class Pose(NamedTuple):
    """Where a sprite is: its centre as shares of the picture's width and height, and its own height."""

    x: float
    y: float
    size: float
    # Width over its natural width; a turn in degrees; and a sideways ripple, as a share of its width.
    stretch: float = 1.0
    turn: float = 0.0
    ripple: float = 0.0


@dataclass(frozen=True)
class Actor:
    paint: Callable[[], Paint]
    pose: Callable[[int], Pose]


class Truth(NamedTuple):
    """For each frame, the object's whole box, seen or not, and the share of the object that can be seen."""

    boxes: NDArray[np.float64]
    visible: NDArray[np.float64]

    def box(self, frame: int) -> Box:
        return Box(*self.boxes[frame].tolist())


class _Placed(NamedTuple):
    left: int
    top: int
    paint: Paint

    def on(self, left: int, top: int, width: int, height: int) -> tuple[tuple[slice, slice], Paint]:
        """The part of a region that this covers, and the paint there."""
        x, y = self.left - left, self.top - top
        x0, x1 = np.clip((x, x + self.paint.shape[1]), 0, width)
        y0, y1 = np.clip((y, y + self.paint.shape[0]), 0, height)
        part = self.paint[max(y0 - y, 0) :, max(x0 - x, 0) :][: y1 - y0, : x1 - x0]
        return (slice(y0, y1), slice(x0, x1)), part


@dataclass(frozen=True)
class Scene:
    """`scene[n]` and iteration give RGB pictures, as a video does."""

    title: str
    description: str
    target: Actor
    behind: Sequence[Actor] = ()
    in_front: Sequence[Actor] = ()
    length: int = 150
    width: int = 640
    height: int = 360
    fps: int = 30
    # The landscape's seed and colours on a frame.
    backdrop: Callable[[int], tuple[int, Palette]] = lambda frame: (7, MORNING)
    # The gain of red, green and blue on a frame.
    light: Callable[[int], tuple[float, ...]] | None = None

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Picture]:
        return map(self.__getitem__, range(self.length))

    def __getitem__(self, frame: int) -> Picture:
        frame = range(self.length)[frame]
        picture: NDArray = landscape(self.width, self.height, *self.backdrop(frame)).copy()
        for actor in (*self.behind, self.target, *self.in_front):
            where, paint = self._place(actor, frame).on(0, 0, self.width, self.height)
            if paint.size:
                clear = cv2.cvtColor(1 - paint[..., 3], cv2.COLOR_GRAY2RGB)
                colours = cv2.cvtColor(paint, cv2.COLOR_RGBA2RGB)
                picture[where] = cv2.convertScaleAbs(picture[where] * clear + colours * 255)
        if self.light:
            picture = cv2.transform(picture, np.diag(self.light(frame)))
        return picture

    def read(self, frames: range) -> Iterator[Picture]:
        return map(self.__getitem__, frames)

    @cached_property
    def truth(self) -> Truth:
        boxes, visible = zip(*map(self._truth_on, range(self.length)), strict=True)
        return Truth(np.array(boxes, float), np.array(visible))

    def _truth_on(self, frame: int) -> tuple[Box, float]:
        target = self._place(self.target, frame)
        cover = target.paint[..., 3]
        x, y, w, h = cv2.boundingRect((cover > 0.5).astype(np.uint8))
        where, inside = target.on(0, 0, self.width, self.height)
        seen = inside[..., 3].copy()
        for actor in self.in_front:
            part, paint = self._place(actor, frame).on(where[1].start, where[0].start, *seen.shape[::-1])
            seen[part] *= 1 - paint[..., 3]
        return Box(target.left + x, target.top + y, w, h), float(seen.sum() / cover.sum())

    def _place(self, actor: Actor, frame: int) -> _Placed:
        pose, paint = actor.pose(frame), actor.paint()
        tall = pose.size * self.height
        if tall < 0.6 * len(paint):
            # Bilinear warping aliases when it shrinks by much.
            shrink = 1.3 * tall / len(paint)
            paint = cv2.resize(paint, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        if pose.ripple:
            paint = _rippled(paint, pose.ripple, frame)
        size = np.array(paint.shape[1::-1])
        linear = cv2.getRotationMatrix2D((0, 0), pose.turn, tall / len(paint))[:, :2] * (pose.stretch, 1)
        centre = np.array((pose.x * self.width, pose.y * self.height))
        extent = np.ceil(np.abs(linear) @ size).astype(int) + 4
        corner = np.floor(centre - extent / 2).astype(int)
        matrix = np.column_stack([linear, centre - corner - 0.5 - linear @ (size - 1) / 2])
        return _Placed(int(corner[0]), int(corner[1]), cv2.warpAffine(paint, matrix, extent.tolist()))


def _rippled(paint: Paint, amount: float, frame: int) -> Paint:
    height, width = paint.shape[:2]
    y, x = np.indices((height, 2 * width), np.float32)
    sway = amount * width * np.sin(y / height * 7 + frame / 6)
    return cv2.remap(paint, x - width / 2 + sway, y, cv2.INTER_LINEAR)
