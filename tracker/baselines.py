"""OpenCV's CSRT and KCF, to compare against."""

from dataclasses import dataclass
from typing import Any

import cv2

from tracker.base import EachAlone, Status, Step, Tracker
from tracker.box import Box, Picture
from tracker.progress import Progress
from tracker.registry import TrackerChoice
from tracker.snapshot import Part, Snapshot


@dataclass(frozen=True)
class Baseline:
    opencv_class: str


CSRT = Baseline("TrackerCSRT")
KCF = Baseline("TrackerKCF")


# OpenCV fails on a box that is smaller, thinner or further off the picture than this, or takes minutes.
_SHORTEST_SIDE = 4
_MOST_ELONGATED = 12
_LEAST_INSIDE = 0.5


def workable(box: Box, width: int, height: int) -> Box:
    """The box itself, or else a stand-in on the picture that OpenCV can follow."""
    if box.share_inside(width, height) < _LEAST_INSIDE:
        x, y = max(box.x, 0), max(box.y, 0)
        box = Box(x, y, min(box.x + box.w, width) - x, min(box.y + box.h, height) - y)
    shortest = max(_SHORTEST_SIDE, box.w / _MOST_ELONGATED, box.h / _MOST_ELONGATED)
    if min(box.w, box.h) >= shortest:
        return box
    x, y, w, h = Box.around(*box.centre, max(box.w, shortest), max(box.h, shortest))
    return Box(max(min(x, width - w), 0), max(min(y, height - h), 0), w, h)


class OpenCvFollower:
    """OpenCV says only found or not, so the confidence is 1 or 0."""

    def __init__(self, method: Any, picture: Picture, box: Box) -> None:
        self._method = method
        self._step = Step(box, 1.0, Status.TRACKED)
        self._frame = 0
        self._given, self._followed = box, workable(box, *picture.shape[1::-1])
        try:
            method.init(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), tuple(map(round, self._followed)))
        except cv2.error:
            self._method = None

    def advance(self, picture: Picture, frame: int) -> Step:
        box = self._find(picture)
        self._frame = frame
        self._step = Step(box, 1.0, Status.TRACKED) if box else Step(self._step.box, 0.0, Status.LOST)
        return self._step

    def _find(self, picture: Picture) -> Box | None:
        if self._method is None:
            return None
        try:
            found, (x, y, w, h) = self._method.update(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        except cv2.error:
            # This is how it reports an object that has shrunk to nothing or left the picture.
            return None
        if not found or min(w, h) <= 0:
            return None
        given, followed = self._given, self._followed
        if given == followed:
            return Box(float(x), float(y), float(w), float(h))
        across, down = w / followed.w, h / followed.h
        left, top = x + (given.x - followed.x) * across, y + (given.y - followed.y) * down
        return Box(left, top, given.w * across, given.h * down)

    def snapshot(self, parts: Part) -> Snapshot:
        return Snapshot(self._frame, self._step.box, self._step.confidence, self._step.status)


def build(settings: Baseline, choice: TrackerChoice, progress: Progress) -> Tracker:
    method = getattr(cv2, settings.opencv_class)
    return EachAlone(lambda picture, box: OpenCvFollower(method.create(), picture, box))
