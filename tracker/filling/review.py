"""What a person should look at first."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from statistics import mode

from tracker.labels.model import Doubt

# A box under this confidence is worth a look.
DOUBTFUL_BELOW = 0.8

REASONS = {
    Doubt.WEAK: "The detectors matched weakly",
    Doubt.DISAGREE: "The two passes disagree",
    Doubt.ONE_PASS: "One pass failed",
    Doubt.BOTH_FAILED: "Both passes failed",
    Doubt.HIDDEN: "Hidden, so interpolated",
    Doubt.LOST: "The object was lost",
    Doubt.UNTRACKED: "Interpolated, not tracked",
}

# Track, frame, confidence and doubt of a box that is neither manual nor approved.
Unchecked = tuple[int, int, float, Doubt | None]


@dataclass(frozen=True)
class Stretch:
    """Doubtful frames `first` to `last` of a track. A correction helps most on frame `best`."""

    track: int
    first: int
    last: int
    best: int
    # The number of wrong boxes to expect.
    cost: float
    doubt: Doubt

    @property
    def reason(self) -> str:
        return REASONS[self.doubt]


def doubtful_stretches(boxes: Iterable[Unchecked], below: float = DOUBTFUL_BELOW) -> list[Stretch]:
    """Runs of doubtful boxes, worst first. `boxes` come in order of track, then frame."""
    doubtful = enumerate(box for box in boxes if box[2] < below)
    runs = groupby(doubtful, key=lambda item: (item[1][0], item[1][1] - item[0]))
    stretches = [_stretch([box for _, box in run]) for _, run in runs]
    return sorted(stretches, key=lambda stretch: -stretch.cost)


def _stretch(run: list[Unchecked]) -> Stretch:
    cost = sum(1 - box[2] for box in run)
    # A new keyframe is tracked from in both directions, so it goes where it halves the doubt.
    remaining = cost / 2
    best = next(box[1] for box in run if (remaining := remaining - (1 - box[2])) <= 0)
    return Stretch(run[0][0], run[0][1], run[-1][1], best, cost, mode(box[3] or Doubt.WEAK for box in run))
