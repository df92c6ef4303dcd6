"""Fusing two passes, on steps written by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tracker import Box, Status, Step
from tracker.box import iou
from tracker.filling.fill import gaps_of
from tracker.filling.fusion import Pass, fuse
from tracker.filling.review import DOUBTFUL_BELOW, doubtful_stretches
from tracker.labels.model import Doubt, Source

EXTENT = 640, 480
FRAMES = np.arange(41)
# A curve, which interpolation between its ends misses by two boxes' heights.
TRUTH = np.stack([100 + 5 * FRAMES, 150 + 80 * np.sin(FRAMES / 40 * np.pi), *np.full((2, 41), 40)], 1)


def run(boxes, way=1, weak=(), lost=(), cut=None):
    order = FRAMES[::way]
    made = Pass(Box(*TRUTH[order[0]]), len(order))
    for index, frame in enumerate(order[1:], 1):
        status = Status.LOST if frame in lost else Status.TRACKED
        confidence = 0.02 if frame in lost else 0.3 if frame in weak else 0.95
        made.record(index, Step(Box(*boxes[frame]), confidence, status, frame == cut))
    return made


def astray(frames):
    boxes = TRUTH.copy()
    boxes[list(frames), 1] += 200
    return boxes


def overlaps(fused):
    return iou([each.box for each in fused], TRUTH[1:-1])


def test_passes_that_agree_give_the_truth_with_confidence():
    fused = fuse(run(TRUTH), run(TRUTH, -1), EXTENT)
    assert_allclose([each.box for each in fused], TRUTH[1:-1], atol=1e-6)
    assert all(each.confidence > 0.9 and each.doubt is None for each in fused)


def test_drift_is_taken_out_so_that_the_result_meets_both_keyframes():
    drift = np.linspace(0, 1, 41)[:, None] * [10, -6, 4, 4]
    assert overlaps(fuse(run(TRUTH + drift), run(TRUTH + drift[::-1], -1), EXTENT)).min() > 0.95


def test_where_one_pass_fails_the_other_is_used():
    fused = fuse(run(astray(range(12, 41)), weak=range(10, 14)), run(TRUTH, -1), EXTENT)
    assert overlaps(fused).min() > 0.9
    assert fused[20].doubt is Doubt.ONE_PASS
    assert fused[20].confidence < fused[5].confidence


def test_where_both_fail_it_says_so():
    forward, backward = (
        run(astray(range(15, 41)), weak=range(13, 17)),
        run(astray(range(26)), -1, range(24, 28)),
    )
    fused = fuse(forward, backward, EXTENT)
    assert overlaps(fused)[[*range(10), *range(30, 39)]].min() > 0.9
    assert all(each.doubt is Doubt.BOTH_FAILED and each.confidence < DOUBTFUL_BELOW for each in fused[16:23])


def test_hidden_from_both_passes_it_is_interpolated_and_occluded():
    hidden = range(18, 24)
    fused = fuse(run(astray(hidden), lost=hidden), run(astray(hidden), -1, lost=hidden), EXTENT)
    assert [frame for frame, each in enumerate(fused, 1) if each.occluded] == list(hidden)
    assert all(each.source is Source.INTERPOLATED and each.confidence < 0.3 for each in fused[17:23])
    assert overlaps(fused).min() > 0.8


def test_nothing_is_interpolated_across_a_cut():
    away = range(18, 24)
    fused = fuse(run(TRUTH, lost=away, cut=18), run(TRUTH, -1, lost=away, cut=23), EXTENT)
    assert [frame for frame, each in enumerate(fused, 1) if each is None] == list(away)
    assert fused[16].doubt is Doubt.LOST


def test_gaps_lie_round_keyframes_and_stop_at_outside_marks():
    keyframes = dict.fromkeys([10, 11, 30, 60], Box(0, 0, 9, 9))
    gaps = gaps_of(1, keyframes, range(100), outside=[40])
    assert [(gap.first, gap.last) for gap in gaps] == [(0, 9), (12, 29), (31, 39), (61, 99)]


def test_the_review_list_puts_the_worst_stretch_first_and_aims_at_its_middle():
    boxes = [(1, frame, 0.6, Doubt.WEAK) for frame in range(3)]
    boxes += [(1, 3, 0.95, None), *((1, frame, 0.1, Doubt.DISAGREE) for frame in range(4, 11))]
    boxes += [(2, 11, 0.5, None)]
    stretches = doubtful_stretches(boxes)
    assert [(each.track, each.first, each.last) for each in stretches] == [(1, 4, 10), (1, 0, 2), (2, 11, 11)]
    assert (stretches[0].best, stretches[0].reason) == (7, "The two passes disagree")
    assert stretches[0].cost == pytest.approx(6.3)
