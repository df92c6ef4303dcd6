"""Tracking from boxes that are given in advance: on the first frame alone, or on every Nth."""

import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.base import Tracker
from tracker.evaluation.methods import Attempt, Method
from tracker.evaluation.metrics import Floats
from tracker.evaluation.trials import Trial


class Outcome(NamedTuple):
    """One method on one clip. Boxes are NaN where the object is absent, or was said to be."""

    truth: Floats
    given: NDArray[np.int64]
    boxes: Floats
    confidence: Floats
    # NaN where no tracker was timed.
    seconds: float


def given_frames(trial: Trial, every: int) -> list[int]:
    """Every Nth frame and the last; with 0, only the first."""
    count = len(trial.truth)
    return trial.nearest_present(np.r_[0:count:every, count - 1]) if every else [0]


def from_keyframes(trial: Trial, method: Method, tracker: Tracker | None, every: int) -> Outcome:
    attempt, given = Attempt(trial), given_frames(trial, every)
    attempt.give(given)
    start = time.perf_counter()
    if tracker is None:
        attempt.interpolate()
    elif method.two_sided:
        attempt.fill(tracker)
    else:
        attempt.restart(tracker, attempt.spans())
    seconds = np.nan if tracker is None else time.perf_counter() - start
    # As the product's CSV holds them, so that ties and boxes on a threshold fall the same way.
    return Outcome(trial.truth, np.array(given), attempt.boxes.round(2), attempt.confidence.round(4), seconds)
