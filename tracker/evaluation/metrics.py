"""The benchmarks' figures, as pure functions. Boxes are n x 4 arrays of x, y, w, h."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tracker.box import iou

Floats = NDArray[np.float64]

# The axes of OTB's success and precision plots.
OVERLAP_THRESHOLDS = np.linspace(0, 1, 21)
DISTANCE_THRESHOLDS = np.linspace(0, 50, 51)
# A box under this IoU is wrong, and under the second one a person would redraw it.
WRONG_BELOW = 0.5
FIX_BELOW = 0.7


def overlaps(boxes: ArrayLike, truth: ArrayLike) -> Floats:
    """Each frame's IoU; 0 where either box is NaN."""
    return np.nan_to_num(iou(boxes, truth))


def centre_errors(boxes: ArrayLike, truth: ArrayLike) -> Floats:
    """Each frame's distance between the centres, in pixels; infinite where either box is NaN."""
    difference = np.asarray(boxes, float) - np.asarray(truth, float)
    distance = np.linalg.norm(difference[..., :2] + difference[..., 2:] / 2, axis=-1)
    return np.where(np.isnan(distance), np.inf, distance)


def success_curve(overlap: ArrayLike) -> Floats:
    """The share of frames whose IoU is over each of `OVERLAP_THRESHOLDS`."""
    return (np.asarray(overlap)[:, None] > OVERLAP_THRESHOLDS).mean(0)


def precision_curve(errors: ArrayLike) -> Floats:
    """The share of frames whose centre is within each of `DISTANCE_THRESHOLDS`."""
    return (np.asarray(errors)[:, None] <= DISTANCE_THRESHOLDS).mean(0)


def auc(overlap: ArrayLike) -> float:
    """The area under the success curve."""
    return float(success_curve(overlap).mean())


def to_fix(overlap: ArrayLike) -> float:
    """The share of frames that a person would redraw. Leave out those that were given."""
    poor = np.asarray(overlap) < FIX_BELOW
    return float(poor.sum() / max(poor.size, 1))


def caught(overlap: ArrayLike, confidence: ArrayLike) -> float:
    """The share of the wrong frames that lie in the least confident tenth of all frames."""
    wrong = np.asarray(overlap) < WRONG_BELOW
    least_sure = np.argsort(confidence, kind="stable")[: len(wrong) // 10]
    return float(wrong[least_sure].sum() / max(wrong.sum(), 1))
