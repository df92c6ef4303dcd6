import subprocess
import sys

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from safetensors.torch import load_file, save_file

from tracker import Box, Status, UserError, create_tracker
from tracker.box import iou
from tracker.errors import GpuMemoryError
from tracker.features.resnet import ResNetTrunk
from tracker.features.weights import RESNET18
from tracker.scenes import SCENES, scene_truth
from tracker.snapshot import Part
from tracker.video import open_video

FAMILY = ["ect", "ect-paper", "ect-om", "ect-bm", "elda-cnn", "elda"]


@pytest.fixture(scope="module")
def pictures():
    return list(SCENES["deformation"].read(range(24)))


@pytest.fixture(scope="module")
def truth():
    return scene_truth("deformation")


def run(tracker, pictures, box):
    tracker.init(pictures[0], box)
    return [tracker.update(picture) for picture in pictures[1:]]


@pytest.mark.parametrize("name", FAMILY)
def test_each_variant_follows_an_object(name, pictures, truth):
    steps = run(create_tracker(name, "cpu"), pictures, truth.box(0))
    assert iou([step.box for step in steps], truth.boxes[1:24]).min() > 0.55
    assert all(0 <= step.confidence <= 1 and step.status is Status.TRACKED for step in steps)
    assert all(step.box[2:] == truth.box(0)[2:] for step in steps) == (name != "ect")


@pytest.mark.parametrize("preset", [None, "fast"])
def test_the_demo_is_tracked_to_its_end(preset):
    truth = scene_truth("demo")
    steps = run(create_tracker(preset=preset), list(SCENES["demo"].read(range(0, 210, 2))), truth.box(0))
    overlaps = iou([step.box for step in steps], truth.boxes[2::2])
    assert overlaps.mean() > 0.75
    assert overlaps[-1] > 0.75


def test_position_is_finer_than_a_cell(pictures, truth):
    box = truth.box(0)
    step = run(create_tracker(coast=0), [pictures[0], np.roll(pictures[0], (2, -3), (0, 1))], box)[0]
    assert_allclose(step.box.centre, np.add(box.centre, (-3, 2)), atol=1)


@pytest.mark.parametrize("name", ["ect", "ect-paper", "elda"])
@pytest.mark.parametrize(
    "box", [(-30, -20, 70, 60), (300, 100, 4, 50), (9, 9, 1, 1), (0, 0, 640, 360), (-500, 0, 5000, 9)]
)
def test_awkward_boxes_just_work(name, box, pictures):
    tracker = create_tracker(name)
    for step in run(tracker, pictures[:3], box):
        assert np.isfinite([*step.box, step.confidence]).all()
        assert min(step.box[2:]) > 0
    assert tracker.snapshot().maps is not None


@pytest.mark.parametrize("name", ["ect", "elda"])
def test_a_blank_video_leaves_the_box_where_it_is(name):
    steps = run(create_tracker(name), [np.zeros((120, 160, 3), np.uint8)] * 6, (60, 40, 30, 30))
    assert iou(steps[-1].box, (60, 40, 30, 30)) > 0.7


def test_nothing_is_learned_while_the_object_is_gone(pictures, truth):
    tracker = create_tracker(coast=0)
    run(tracker, pictures[:8], truth.box(0))
    x, y, w, h = map(round, truth.box(7))
    covered = pictures[7].copy()
    covered[y - 9 : y + h + 9, x - 9 : x + w + 9] = covered[y, 0]
    assert tracker.update(covered).status is Status.UNCERTAIN
    before = tracker.snapshot()
    last = [tracker.update(covered) for _ in range(12)][-1]
    after = tracker.snapshot()
    assert (last.status, after.stages.learned) == (Status.LOST, False)
    assert last.confidence < 0.1
    assert [m.frame for m in after.models.short_term] == [m.frame for m in before.models.short_term]
    assert (after.mixture.weights == before.mixture.weights).all()
    assert tracker.update(pictures[8]).status is Status.TRACKED


def test_someone_who_walks_out_is_not_taken_for_those_who_stay(test_data):
    with open_video(test_data / "crowd" / "TUD-Stadtmitte.mp4") as video:
        steps = run(create_tracker(), list(video.read(range(100))), (88, 99, 61, 218))
    assert {step.status for step in steps[:16]} == {Status.TRACKED}
    assert {step.status for step in steps[40:]} == {Status.LOST}


def test_an_object_that_goes_out_is_picked_up_when_it_comes_back(pictures, truth):
    box, width = truth.box(0), pictures[0].shape[1]
    panorama = np.pad(pictures[0], ((0, 0), (0, width), (0, 0)), "edge")
    away = [*range(0, round(box.x + 2 * box.w), 8)]
    pans = [*away, *[away[-1]] * 12, *away[::-1], *[0] * 8]
    steps = run(create_tracker(), [panorama[:, pan : pan + width].copy() for pan in pans], box)
    assert steps[len(away) + 10].status is Status.LOST
    assert steps[-1].status is Status.TRACKED
    assert iou(steps[-1].box, box) > 0.7


def test_objects_tracked_together_get_the_boxes_that_they_get_alone(pictures, truth):
    alone = run(create_tracker(), pictures[:14], truth.box(0))
    tracker = create_tracker()
    tracker.add(5, pictures[0], truth.box(0), 0)
    for frame, expected in enumerate(alone, 1):
        assert_allclose(tracker.advance(pictures[frame], frame)[5].box, expected.box, atol=0.1)
        if frame == 3:
            tracker.add(2, pictures[frame], Box(60, 20, 90, 70), frame)


def test_a_snapshot_is_the_state_that_found_the_box_and_changes_nothing(pictures, truth):
    tracker, undisturbed = create_tracker(coast=0), run(create_tracker(coast=0), pictures, truth.box(0))
    tracker.init(pictures[0], truth.box(0))
    for picture in pictures[1:]:
        step, snapshot = tracker.update(picture), tracker.snapshot()
    assert step == undisturbed[-1]
    maps, models = snapshot.maps, snapshot.models
    weights = [model.weight for model in models.short_term]
    assert len(weights) > 1
    assert sum(weights) + models.long_term[0].weight == pytest.approx(1)
    summed = models.long_term[0].weight * maps.long_term + np.tensordot(weights, maps.detectors, 1)
    assert_allclose(summed, maps.ensemble, atol=1e-4)
    cell = np.array(np.unravel_index(maps.ensemble.argmax(), maps.ensemble.shape))[::-1]
    pitch = np.divide(maps.region[2:], maps.ensemble.shape[::-1])
    assert (np.abs(maps.region[:2] + (cell + 0.5) * pitch - step.box.centre) < pitch).all()
    assert all(rejection.distance < models.threshold for rejection in models.rejected)
    assert snapshot.mixture.weights.sum() == pytest.approx(1)
    assert tracker.snapshot(parts=Part.MODELS).maps is None


def test_a_coasted_frame_shows_its_own_maps_and_looking_changes_nothing(pictures, truth):
    sliding = [np.roll(pictures[0], 4 * frame, 1) for frame in range(8)]
    tracker, undisturbed = create_tracker(), run(create_tracker(), sliding, truth.box(0))
    tracker.init(sliding[0], truth.box(0))
    steps, snapshots = zip(*((tracker.update(each), tracker.snapshot()) for each in sliding[1:]), strict=True)
    assert list(steps) == undisturbed
    assert [each.stages.coasted for each in snapshots] == [False, True, True, True, False, True, True]
    assert_allclose(snapshots[2].maps.region.centre, np.add(truth.box(0).centre, (12, 0)), atol=1)


def test_the_mixture_shapes_the_detectors(pictures, truth):
    def long_term_map(**changes):
        tracker = create_tracker("ect-paper", **changes)
        run(tracker, pictures[:2], truth.box(0))
        return tracker.snapshot().maps.long_term

    usual = long_term_map()
    assert np.abs(usual - long_term_map(alpha=0)).max() > 0.003
    assert np.abs(usual - long_term_map(components=1)).max() > 0.003


def test_the_models_kept_are_bounded(pictures, truth):
    tracker = create_tracker("ect-om", memory=5)
    run(tracker, pictures, truth.box(0))
    assert sorted(model.frame for model in tracker.snapshot().models.short_term) == [18, 19, 20, 21, 22]


def test_other_resnet_weights_work_without_the_shipped_models(tmp_path, pictures, truth, caplog):
    weights = load_file(RESNET18.fetch())
    weights["conv1.weight"] *= 1.01
    save_file(weights, tmp_path / "other.safetensors")
    steps = run(create_tracker(weights=tmp_path / "other.safetensors"), pictures[:10], truth.box(0))
    assert iou(steps[-1].box, truth.box(9)) > 0.6
    assert "keep their size" in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"device": "cuda:63"}, "no such GPU"),
        ({"device": "tpu"}, "auto, cpu, cuda"),
        ({"name": "etc"}, "no tracker 'etc'"),
        ({"preset": "slow"}, "no preset"),
        ({"tau": "nan"}, "from 0 to 4"),
        ({"models": 2.5}, "whole number"),
        ({"colour": 1}, "no setting"),
    ],
)
def test_a_bad_choice_gets_one_sentence(options, cause):
    with pytest.raises(UserError, match=cause):
        create_tracker(**options)


def test_running_out_of_gpu_memory_is_an_error_that_the_window_can_act_on(pictures, truth, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(ResNetTrunk, "__call__", exhausted)
    with pytest.raises(GpuMemoryError, match="CPU"):
        create_tracker().init(pictures[0], truth.box(0))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("name", ["ect", "ect-paper", "elda"])
def test_the_gpu_agrees_with_the_cpu(name, pictures, truth):
    boxes = [
        [s.box for s in run(create_tracker(name, device), pictures, truth.box(0))]
        for device in ("cpu", "cuda")
    ]
    assert iou(*boxes).mean() > 0.95


def test_the_tracker_needs_neither_a_decoder_nor_qt():
    script = "import sys, tracker; tracker.create_tracker('elda'); "
    script += "assert not {'av', 'PySide6'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
