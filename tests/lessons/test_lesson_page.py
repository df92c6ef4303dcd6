"""The claims of docs/lesson.md, section by section, on the files that the window opens."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from tracker import create_tracker, open_video
from tracker.box import iou
from tracker.lessons.stages import stages_of
from tracker.scenes import files, scene_truth, scene_video


class Outcome(NamedTuple):
    """By frame."""

    overlap: np.ndarray
    confidence: np.ndarray
    status: list
    snapshots: dict


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    @cache
    def track(scene, name, until, look_at=(), **settings):
        tracker, truth = create_tracker(name, "cpu", **settings), scene_truth(scene)
        steps, snapshots = [], {}
        with open_video(scene_video(scene)) as video:
            tracker.init(video[0], truth.box(0))
            for frame, picture in enumerate(video.read(range(1, until + 1)), 1):
                steps.append(tracker.update(picture))
                if frame in look_at:
                    snapshots[frame] = tracker.snapshot()
        overlap = iou([truth.box(0), *(step.box for step in steps)], truth.boxes[: until + 1])
        confidence = np.array([1, *(step.confidence for step in steps)])
        return Outcome(overlap, confidence, ["tracked", *(step.status for step in steps)], snapshots)

    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "cache_folder", lambda: folder)
        yield track


def test_1_elda_keeps_the_balloon_in_the_dark_with_one_peak_on_it(run):
    outcome = run("lighting", "elda", 115, (20,))
    assert outcome.overlap.min() > 0.6
    snapshot = outcome.snapshots[20]
    assert len(stages_of(snapshot)) == 8
    scores, region = snapshot.maps.ensemble, snapshot.maps.region
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    peak = (
        region.x + (column + 0.5) * region.w / scores.shape[1],
        region.y + (row + 0.5) * region.h / len(scores),
    )
    assert peak == pytest.approx(scene_truth("lighting").box(20).centre, abs=10)
    assert len(snapshot.models.long_term) == 1
    assert snapshot.models.long_term[0].weight > max(model.weight for model in snapshot.models.short_term)


def test_1_ct_loses_it_as_night_falls(run):
    overlap = run("lighting", "ct", 115).overlap
    assert overlap[:40].min() > 0.7
    assert overlap[60:].max() < 0.2


def test_2_ct_drifts_and_is_sure_of_itself(run):
    outcome = run("occlusion", "ct", 125)
    assert outcome.overlap[90:].max() < 0.1
    assert outcome.confidence[110] > 0.7


def test_2_elda_drifts_too_unless_it_stops_learning_and_searches_wider(run):
    assert run("occlusion", "elda", 125).overlap[100:].max() < 0.1
    careful = run("occlusion", "elda", 125, cautious=True, recover=True)
    assert careful.status[75] != "tracked"
    assert careful.overlap[125] > 0.6


def test_3_recent_models_score_a_bent_balloon_higher_and_neighbours_are_rejected(run):
    models = run("deformation", "elda", 60, (60,), select=True).snapshots[60].models
    assert max(model.score for model in models.short_term) > models.long_term[0].score + 0.15
    assert len(models.short_term) <= 20
    assert models.rejected
    assert np.median([abs(each.model.frame - each.like_frame) for each in models.rejected]) <= 10
    stricter = run("deformation", "elda", 60, (60,), select=True, tau=2).snapshots[60].models
    assert len(stricter.short_term) < len(models.short_term)


def test_4_the_mixtures_weights_follow_the_surroundings(run):
    snapshots = run("occlusion", "elda", 60, (20, 60), components=7).snapshots
    early, late = (snapshots[frame].mixture.weights for frame in (20, 60))
    assert np.abs(early - late).sum() > 0.2


def test_5_elda_resists_the_look_alike_and_the_drawn_box_anchors_it(run):
    assert run("look-alike", "ct", 110).overlap[110] < 0.1
    assert run("look-alike", "elda", 110).overlap[110] > 0.6
    loose, anchored = (run("look-alike", "elda", 110, long_term_weight=w).overlap.mean() for w in (0, 0.8))
    assert anchored > loose + 0.02


def test_6_a_step_longer_than_the_radius_loses_it(run):
    steps = np.abs(np.diff(scene_truth("fast-motion").boxes[:, 0]))
    assert steps[:60].max() < 25 < steps[60:85].max() < steps.max() < 70
    narrow = run("fast-motion", "ct", 149).overlap
    assert narrow[:60].min() > 0.6
    assert narrow[90] < 0.1
    assert run("fast-motion", "ct", 149, radius=70).overlap.min() > 0.4


def test_7_a_fixed_box_ends_at_a_ninth_though_it_never_leaves_the_balloon(run):
    overlap = run("size", "ct", 149).overlap
    assert overlap[149] == pytest.approx(1 / 9, abs=0.02)
    assert overlap.min() > 0.09
