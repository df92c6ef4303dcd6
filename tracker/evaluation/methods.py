"""The ways of getting from keyframes to a box on every frame, which are what is compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracker.base import Tracker
from tracker.box import Box
from tracker.evaluation.metrics import Floats
from tracker.evaluation.trials import Trial
from tracker.filling.fill import fill, gaps_of
from tracker.filling.sweep import Leg, sweep
from tracker.labels.model import Doubt
from tracker.registry import TrackerChoice

LINEAR = "linear"
FORWARD = "-forward"
_TRACK = 1


@dataclass(frozen=True)
class Method:
    """A tracker as the product uses it, or only restarted on each box; or, with none, interpolation."""

    name: str
    choice: TrackerChoice | None = None

    @property
    def two_sided(self) -> bool:
        return self.choice is not None and not self.name.endswith(FORWARD)


class Attempt:
    """One track as it stands: the keyframes given so far, and what a method has made of them."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        count = len(trial.truth)
        self.keyframes: dict[int, Box] = {}
        self.boxes = np.full((count, 4), np.nan)
        self.confidence = np.zeros(count)
        self.doubts: list[Doubt | None] = [None] * count

    def give(self, frames: Sequence[int]) -> None:
        """Draw the true box on these frames."""
        self.keyframes = {frame: self.trial.box(frame) for frame in sorted({*self.keyframes, *frames})}
        self.boxes[frames], self.confidence[frames] = self.trial.truth[frames], 1

    def interpolate(self) -> None:
        given = list(self.keyframes)
        frames = np.arange(len(self.boxes))
        self.boxes = np.column_stack([np.interp(frames, given, values) for values in self.boxes[given].T])
        self.confidence[:] = 1

    def fill(self, tracker: Tracker, beside: int | None = None) -> None:
        """Fill every gap, or only the two beside a keyframe, as the product does."""
        gaps = gaps_of(_TRACK, self.keyframes, range(len(self.boxes)))
        gaps = [gap for gap in gaps if beside in (None, gap.first - 1, gap.last + 1)]
        for tick in fill(self.trial.video, tracker, gaps):
            for _, frame, annotation in tick.proposals:
                if frame not in self.keyframes:
                    self.boxes[frame] = np.nan if annotation is None else annotation.box
                    self.confidence[frame] = 0 if annotation is None else annotation.confidence
                    self.doubts[frame] = Doubt.LOST if annotation is None else annotation.doubt

    def restart(self, tracker: Tracker, spans: Sequence[range]) -> None:
        """The tracker's own boxes through each span, from the true box on its first frame alone."""
        legs = [Leg(_TRACK, span[0], self.trial.box(span[0]), span[-1]) for span in spans]
        for frame, _, steps in sweep(
            self.trial.video, tracker, [leg for leg in legs if leg.start != leg.stop]
        ):
            for _, step in steps:
                self.boxes[frame], self.confidence[frame] = step.box, step.confidence

    def spans(self) -> list[range]:
        """From each keyframe to the frame before the next."""
        given = list(self.keyframes)
        return list(map(range, given, [*given[1:], len(self.boxes)]))


def held(boxes: Floats) -> Floats:
    """A frame without a box is scored with the last box before it."""
    return boxes[np.maximum.accumulate(np.where(np.isnan(boxes[:, 0]), 0, np.arange(len(boxes))))]
