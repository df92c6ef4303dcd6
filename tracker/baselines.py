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


class OpenCvFollower:
    """OpenCV says only found or not, so the confidence is 1 or 0."""

    def __init__(self, method: Any, picture: Picture, box: Box) -> None:
        self._method = method
        self._step = Step(box, 1.0, Status.TRACKED)
        self._frame = 0
        method.init(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), tuple(round(value) for value in box))

    def advance(self, picture: Picture, frame: int) -> Step:
        found, box = self._method.update(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        self._frame = frame
        if found:
            self._step = Step(Box(*map(float, box)), 1.0, Status.TRACKED)
        else:
            self._step = Step(self._step.box, 0.0, Status.LOST)
        return self._step

    def snapshot(self, parts: Part) -> Snapshot:
        return Snapshot(self._frame, self._step.box, self._step.confidence, self._step.status)


def build(settings: Baseline, choice: TrackerChoice, progress: Progress) -> Tracker:
    method = getattr(cv2, settings.opencv_class)
    return EachAlone(lambda picture, box: OpenCvFollower(method.create(), picture, box))
