import numpy as np
import pytest

from tracker.evaluation import metrics
from tracker.evaluation.analyst import search_for_fewest
from tracker.evaluation.protocols import Outcome
from tracker.evaluation.scores import score

NONE = [np.nan] * 4


def test_figures_of_a_case_worked_by_hand():
    truth = [[0, 0, 30, 10]] * 4
    boxes = [[0, 0, 30, 10], [10, 0, 30, 10], [0, 21, 30, 10], NONE]
    overlap = metrics.overlaps(boxes, truth)
    assert overlap == pytest.approx([1, 0.5, 0, 0])
    # An IoU of 1 is over 20 of the 21 thresholds, and one of 0.5 over 10.
    assert metrics.auc(overlap) == pytest.approx((20 + 10) / 21 / 4)
    assert metrics.precision_curve(metrics.centre_errors(boxes, truth))[[9, 10, 20, 21, 50]].tolist() == [
        *(0.25, 0.5, 0.5, 0.75, 0.75)
    ]
    assert metrics.to_fix(overlap) == 0.75


def test_caught_is_the_share_of_wrong_frames_in_the_least_sure_tenth():
    overlap = np.ones(20)
    overlap[[0, 1, 5, 9]] = 0.2
    assert metrics.caught(overlap, np.arange(20)) == 0.5
    assert metrics.caught(overlap, -np.arange(20)) == 0


def test_clips_count_alike_a_missing_box_holds_and_absence_is_not_scored():
    box, far = [0, 0, 10, 10], [90, 90, 10, 10]
    short = Outcome(np.array([box, NONE, box]), np.array([0]), np.array([box, NONE, NONE]), np.ones(3), 1)
    long = Outcome(np.array([box] * 10), np.array([0]), np.array([box] + [far] * 9), np.ones(10), 1)
    result = score([short, long])
    assert (result.p20, result.to_fix, result.frames_per_second) == pytest.approx((0.55, 0.5, 6.5))


@pytest.mark.parametrize("fewest", [1, 2, 4, 17, 18, 40])
def test_the_search_finds_the_fewest_boxes_in_few_passes(fewest):
    points = search_for_fewest(lambda count: float(count >= fewest), 40)
    assert min(count for count, right in points.items() if right) == fewest
    assert len(points) <= 11
