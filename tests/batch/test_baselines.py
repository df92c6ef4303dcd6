import cv2
import numpy as np
import pytest

from tracker import Box, Status, create_tracker

PICTURE = cv2.resize(np.random.default_rng(0).integers(0, 255, (15, 20, 3), np.uint8), (160, 120))


@pytest.mark.parametrize("name", ["kcf", "csrt"])
@pytest.mark.parametrize(
    "box",
    [
        (50, 50, 1, 1),
        (50, 10, 4, 100),
        (10, 50, 140, 1.5),
        (0, 0, 160, 120),
        (-39, 50, 40, 40),
        (159, 119, 40, 40),
        (-5000, -5000, 20000, 20000),
    ],
)
def test_an_awkward_box_is_kept_on_a_still_picture(name, box):
    tracker = create_tracker(name)
    tracker.init(PICTURE, box)
    step = tracker.update(PICTURE)
    assert step.status is Status.TRACKED
    assert step.box.centre == pytest.approx(Box(*box).centre, abs=0.15 * max(box[2:]) + 2)


@pytest.mark.parametrize("name", ["kcf", "csrt"])
def test_a_picture_too_small_to_work_on_is_no_crash(name):
    tracker = create_tracker(name)
    tracker.init(PICTURE[:1, :2], (0, 0, 1, 1))
    assert min(tracker.update(PICTURE[:1, :2]).box[2:]) > 0
