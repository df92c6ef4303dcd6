"""A simulated analyst, who draws true boxes until nearly every frame is right.

The truth decides when to stop, for every method alike. It never decides where the next box goes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.base import Tracker
from tracker.evaluation.methods import Attempt, Method, held
from tracker.evaluation.metrics import WRONG_BELOW, Floats, overlaps
from tracker.evaluation.trials import Trial
from tracker.filling.review import doubtful_stretches

GOAL = 0.95


class Effort(NamedTuple):
    """The share of frames that are right after each number of boxes drawn. The last meets the goal."""

    drawn: NDArray[np.int64]
    right: Floats


def effort(trial: Trial, method: Method, tracker: Tracker | None) -> Effort:
    if tracker is None:
        points = _interpolating(trial)
    else:
        points = _reviewing(trial, tracker) if method.two_sided else _restarting(trial, tracker)
    needed = min(drawn for drawn, right in points.items() if right >= GOAL)
    drawn = sorted(count for count in points if count <= needed)
    return Effort(np.array(drawn), np.array([points[count] for count in drawn]))


def _share_right(boxes: Floats, trial: Trial) -> float:
    return float((overlaps(held(boxes), trial.truth)[trial.present] >= WRONG_BELOW).mean())


def _reviewing(trial: Trial, tracker: Tracker) -> dict[int, float]:
    """One box on the first frame, and then one wherever the review list says."""
    attempt, frame = Attempt(trial), 0
    points: dict[int, float] = {}
    while True:
        attempt.give([frame])
        attempt.fill(tracker, beside=frame)
        points[len(attempt.keyframes)] = _share_right(attempt.boxes, trial)
        if points[len(attempt.keyframes)] >= GOAL:
            return points
        frame = _proposed(attempt)


def _proposed(attempt: Attempt) -> int:
    """The review list's first frame. If the list is empty, the same ranking over every frame."""
    # The analyst sees where the object is gone, and draws nothing there.
    frames = [frame for frame in attempt.trial.present.tolist() if frame not in attempt.keyframes]
    boxes = [(1, frame, float(attempt.confidence[frame]), attempt.doubts[frame]) for frame in frames]
    listed = doubtful_stretches(box for box in boxes if not np.isnan(attempt.boxes[box[1], 0]))
    # With all boxes equally sure, this comes to the middle of the longest gap.
    nearly_sure = [(track, frame, min(sure, 0.999), doubt) for track, frame, sure, doubt in boxes]
    return (listed or doubtful_stretches(nearly_sure, below=1))[0].best


def _evenly(trial: Trial, count: int) -> Attempt:
    attempt, present = Attempt(trial), trial.present
    attempt.give(present[np.linspace(0, len(present) - 1, count).round().astype(int)].tolist())
    return attempt


def _interpolating(trial: Trial) -> dict[int, float]:
    """Every number of evenly spaced boxes, up to the first that is enough."""
    points: dict[int, float] = {}
    while max(points.values(), default=0) < GOAL:
        attempt = _evenly(trial, len(points) + 1)
        attempt.interpolate()
        points[len(points) + 1] = _share_right(attempt.boxes, trial)
    return points


def _restarting(trial: Trial, tracker: Tracker) -> dict[int, float]:
    """Evenly spaced boxes with a tracker restarted on each.

    A run from a frame is always the same, so it is kept: halving the spacing costs half a pass.
    """
    runs: dict[int, Floats] = {}

    def share_right(count: int) -> float:
        attempt = _evenly(trial, count)
        spans = attempt.spans()
        attempt.restart(tracker, [span for span in spans if len(runs.get(span.start, ())) < len(span)])
        for span in spans:
            if len(runs.get(span.start, ())) < len(span):
                runs[span.start] = attempt.boxes[span]
        return _share_right(np.concatenate([runs[span.start][: len(span)] for span in spans]), trial)

    return search_for_fewest(share_right, len(trial.present))


def search_for_fewest(share_right: Callable[[int], float], most: int) -> dict[int, float]:
    """Try 1, 2, 3, 5, 9, 17... boxes until the goal is met, then bisect down to the fewest that do."""
    too_few, enough = 0, 1
    points = {1: share_right(1)}
    while points[enough] < GOAL:
        too_few, enough = enough, min(max(2 * enough - 1, 2), most)
        points[enough] = share_right(enough)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        points[middle] = share_right(middle)
        too_few, enough = (too_few, middle) if points[middle] >= GOAL else (middle, enough)
    return points
