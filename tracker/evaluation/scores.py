"""A method's figures over some clips. Each clip counts the same, however long it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tracker.evaluation import metrics
from tracker.evaluation.datasets import ATTRIBUTES, Clip
from tracker.evaluation.methods import held
from tracker.evaluation.metrics import Floats
from tracker.evaluation.protocols import Outcome

PRECISION_PIXELS = 20


@dataclass(frozen=True)
class Score:
    success: Floats
    precision: Floats
    to_fix: float
    # This one pools the clips' frames, as does the rate.
    caught: float
    frames_per_second: float

    @property
    def auc(self) -> float:
        return float(self.success.mean())

    @property
    def p20(self) -> float:
        return float(self.precision[PRECISION_PIXELS])


def score(outcomes: Iterable[Outcome]) -> Score:
    success, precision, not_given, confidences = [], [], [], []
    frames, seconds = 0, 0.0
    for outcome in outcomes:
        boxes, scored = held(outcome.boxes), ~np.isnan(outcome.truth[:, 0])
        overlap = metrics.overlaps(boxes, outcome.truth)
        success.append(metrics.success_curve(overlap[scored]))
        precision.append(metrics.precision_curve(metrics.centre_errors(boxes, outcome.truth)[scored]))
        scored[outcome.given] = False
        not_given.append(overlap[scored])
        confidences.append(outcome.confidence[scored])
        frames, seconds = frames + len(boxes), seconds + float(outcome.seconds)
    return Score(
        np.mean(success, 0),
        np.mean(precision, 0),
        float(np.mean([metrics.to_fix(overlap) for overlap in not_given])),
        metrics.caught(np.concatenate(not_given), np.concatenate(confidences)),
        frames / seconds,
    )


def by_group(clips: Sequence[Clip]) -> dict[str, list[Clip]]:
    """The clips of each benchmark, where there are several."""
    groups = {
        clip.group: [each for each in clips if each.group == clip.group] for clip in clips if clip.group
    }
    return groups if len(groups) > 1 else {}


def by_attribute(clips: Sequence[Clip]) -> dict[str, list[Clip]]:
    having = {name: [clip for clip in clips if name in clip.attributes] for name in ATTRIBUTES}
    return {name: own for name, own in having.items() if own}
