"""Whole runs of the default tracker: filling, and objects that hide, leave or are cut away from."""

import tracemalloc

import numpy as np
import pytest

from tracker import Box, Status, Step, create_tracker, open_video
from tracker.base import EachAlone
from tracker.box import iou
from tracker.filling.fill import fill, gaps_of
from tracker.filling.follow import Leg, follow
from tracker.labels.model import Source
from tracker.scenes import scene_truth, scene_video
from tracker.video.writing import write_video


@pytest.fixture(scope="module")
def tracker():
    return create_tracker()


def boxes_from(ticks, track=1):
    proposed = {
        each.frame: each.annotation for tick in ticks for each in tick.proposals if each.track == track
    }
    return {frame: annotation for frame, annotation in proposed.items() if annotation}


def followed(tracker, path, box, last=None):
    with open_video(path) as video:
        return boxes_from(follow(video, tracker, [Leg(1, 0, Box(*box), last or len(video) - 1)]))


def least_overlap(boxes, truth, frames):
    return min(iou(boxes[frame].box, truth[frame]) for frame in frames)


def test_filling_covers_both_open_ends_and_uses_every_keyframe(tracker):
    truth = scene_truth("size")
    keyframes = {frame: truth.box(frame) for frame in (6, 26, 46)}
    with open_video(scene_video("size")) as video:
        ticks = []
        for tick in fill(video, tracker, gaps_of(1, keyframes, range(54))):
            ticks.append(tick)
            if tick.frame == 15:
                assert sorted(model.frame for model in tracker.snapshot(1).models.long_term) == [6, 26, 46]
    boxes = boxes_from(ticks)
    assert set(boxes) == set(range(54)) - set(keyframes)
    assert least_overlap(boxes, truth.boxes, boxes) > 0.8
    assert [tick.done for tick in ticks] == list(range(1, ticks[0].total + 1))


def test_a_briefly_hidden_object_is_interpolated_and_marked_occluded(tracker):
    truth = scene_truth("occlusion")
    boxes = followed(tracker, scene_video("occlusion"), truth.box(0), 120)
    hidden = [boxes[frame] for frame in np.flatnonzero(truth.visible < 0.02)]
    assert len(hidden) > 10
    assert all(
        each.occluded and each.source is Source.INTERPOLATED and each.confidence < 0.3 for each in hidden
    )
    assert least_overlap(boxes, truth.boxes, range(1, 121)) > 0.4


def test_out_of_the_picture_it_gets_no_boxes_and_the_look_alike_is_passed_over(tracker):
    truth = scene_truth("leaves")
    boxes = followed(tracker, scene_video("leaves"), truth.box(0))
    assert not set(boxes) & set(np.flatnonzero(truth.visible == 0))
    assert least_overlap(boxes, truth.boxes, range(120, 150)) > 0.6


def test_a_cut_is_a_loss_on_its_first_frame(tracker):
    with open_video(scene_video("cut")) as video:
        ticks = list(follow(video, tracker, [Leg(1, 0, scene_truth("cut").box(0), 99)], stop_when_lost=True))
    assert (ticks[-1].frame, ticks[-1].lost) == (60, (1,))
    assert max(boxes_from(ticks)) == 59


def test_one_lost_object_does_not_stop_the_rest(tracker):
    legs = [Leg(1, 20, scene_truth("leaves").box(20), 70), Leg(2, 20, Box(60, 150, 90, 70), 70)]
    with open_video(scene_video("leaves")) as video:
        ticks = list(follow(video, tracker, legs, stop_when_lost=True))
    assert [tick.lost for tick in ticks if tick.lost] == [(1,)]
    assert set(boxes_from(ticks, 2)) == set(range(21, 71))


@pytest.fixture
def real(test_data):
    def clip(name, count):
        with open_video(test_data / "clips" / name / "video.mp4") as video:
            truth = np.loadtxt(test_data / "clips" / name / "truth.csv", delimiter=",", skiprows=1)[:, 1:]
            return list(video.read(range(count))), truth

    return clip


def test_a_real_object_is_found_again_after_an_occluder(tracker, real, tmp_path):
    pictures, truth = real("Car4", 80)
    for frame in range(25, 45):
        x, y, w, h = truth[frame].astype(int)
        pictures[frame][y - 10 : y + h + 10, x - 10 : x + w + 10] = (90, 110, 70)
    write_video(tmp_path / "clip.mp4", pictures, 25)
    boxes = followed(tracker, tmp_path / "clip.mp4", truth[0])
    assert all(boxes[frame].occluded for frame in range(25, 45))
    assert least_overlap(boxes, truth, range(1, 80)) > 0.5


def test_a_real_object_gets_no_boxes_in_another_scene_cut_in(tracker, real, tmp_path):
    (pictures, truth), (other, _) = real("Car4", 70), real("Crossing", 15)
    pictures[25:40] = other
    write_video(tmp_path / "clip.mp4", pictures, 25)
    boxes = followed(tracker, tmp_path / "clip.mp4", truth[0])
    assert not set(boxes) & set(range(25, 40))
    assert least_overlap(boxes, truth, [*range(1, 25), *range(45, 70)]) > 0.5


class Still:
    """Stands in for a video of any length, and for a tracker that takes no time over it."""

    width = height = 16

    def read(self, frames):
        return (np.zeros((16, 16, 3), np.uint8) for _ in frames)

    def advance(self, picture, frame):
        return Step(Box(4, 4, 8, 8), 0.9, Status.TRACKED)


def test_a_long_gap_keeps_no_pictures():
    length = 10_000
    gaps = gaps_of(1, dict.fromkeys([0, length], Box(4, 4, 8, 8)), range(length + 1))
    tracemalloc.start()
    for tick in fill(Still(), EachAlone(lambda *_: Still()), gaps):
        proposed = len(tick.proposals)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert proposed == length - 1
    assert peak < 1200 * length
