import subprocess
import sys

import cv2
import numpy as np
import pytest
from scipy.stats import norm

from tracker import Status, create_tracker
from tracker.box import iou
from tracker.compressive.bayes import Gaussians, fitted, log_ratios, updated
from tracker.compressive.measurements import Projection, cut, integral_image, random_matrix
from tracker.compressive.search import ring
from tracker.scenes import SCENES
from tracker.snapshot import Part


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def picture(random):
    return cv2.GaussianBlur(random.integers(0, 256, (120, 160, 3), np.uint8), None, 1.5)


def pixel_sums(window, rectangles, features, weights):
    grey = cv2.cvtColor(window, cv2.COLOR_RGB2GRAY)
    values = np.zeros(features.max() + 1)
    for (x, y, w, h), feature, weight in zip(rectangles.astype(int), features, weights, strict=True):
        values[feature] += float(weight) * grey[y : y + h, x : x + w].sum()
    return values


@pytest.mark.parametrize("step", [1, 4])
def test_measurements_equal_sums_of_pixels(random, picture, step):
    matrix = random_matrix(random, 12, 30, 20)
    places = ring(9, step=step) + np.array([50, 40])
    expected = [pixel_sums(picture[y:, x:], **vars(matrix)) for x, y in places]
    projection, integral = Projection(matrix), integral_image(picture)
    assert np.allclose(projection.on_lattice(integral, places, step), expected, atol=0.05)
    assert np.allclose(projection.scattered(integral, places), expected, atol=0.05)


def test_each_feature_is_two_to_four_rectangles_of_the_box_with_unit_norm(random):
    matrix = random_matrix(random, 200, 7, 5)
    assert set(np.bincount(matrix.features)) == {2, 3, 4}
    assert np.allclose(np.bincount(matrix.features, matrix.weights**2), 1)
    assert (matrix.rectangles[:, :2] + matrix.rectangles[:, 2:] <= (7, 5)).all()


def test_the_score_is_the_log_ratio_of_the_densities(random):
    values = random.normal(0, 5, (6, 4))
    positive, negative = (Gaussians(random.normal(0, 3, 4), random.uniform(3, 6, 4)) for _ in range(2))
    expected = np.log(norm.pdf(values, *positive).prod(1) / norm.pdf(values, *negative).prod(1))
    assert np.allclose(log_ratios(values, positive, negative).sum(1), expected)


def test_the_update_equals_a_fit_to_the_pooled_samples(random):
    old, new = random.normal(0, 9, (85, 3)), random.normal(20, 4, (15, 3))
    pooled = np.vstack([old, new])
    assert np.allclose(updated(fitted(old), fitted(new), 0.85), [pooled.mean(0), pooled.std(0)])


def test_a_ring_holds_every_move_between_its_radii():
    expected = {(x, y) for x in range(-40, 41) for y in range(-40, 41) if 8 <= np.hypot(x, y) < 37.5}
    assert set(map(tuple, ring(37.5, 8))) == expected


@pytest.mark.parametrize("corner", [(-10, -5), (150, 110), (-90, 20), (200, 200), (30, 30)])
def test_a_region_beyond_the_edge_repeats_it(picture, corner):
    left, top = corner
    padded = np.pad(picture, ((200, 200), (200, 200), (0, 0)), "edge")
    assert np.array_equal(cut(picture, left, top, 40, 30), padded[top + 200 :, left + 200 :][:30, :40])


@pytest.mark.parametrize("search", ["dense", "coarse-to-fine"])
def test_it_finds_a_shifted_object_and_the_map_peaks_there(picture, search):
    tracker = create_tracker("ct", search=search)
    tracker.init(picture, (60.5, 40, 32, 32))
    step = tracker.update(np.roll(picture, (-7, 13), (0, 1)))
    assert step.box == pytest.approx((73.5, 33, 32, 32), abs=1)
    assert step.status is Status.TRACKED
    maps = tracker.snapshot().maps
    row, column = np.unravel_index(np.nanargmax(maps.ensemble), maps.ensemble.shape)
    assert (maps.region.x + column + 0.5, maps.region.y + row + 0.5) == step.box.centre


def test_the_snapshot_holds_the_measurements_of_the_result(picture):
    tracker = create_tracker("ct")
    tracker.init(picture, (60, 40, 32, 24))
    tracker.update(np.roll(picture, 5, 1))
    state = tracker.snapshot().measurements
    assert np.allclose(
        state.values, pixel_sums(state.patch, state.rectangles, state.features, state.weights), atol=0.1
    )
    assert tracker.snapshot(parts=Part.NONE).measurements is None


@pytest.mark.parametrize("box", [(-20, -20, 25, 25), (70, 50, 4, 4), (5, 5, 1, 1), (0, 0, 160, 120)])
def test_odd_boxes_stay_put_on_a_flat_picture(box):
    flat = np.zeros((120, 160, 3), np.uint8)
    tracker = create_tracker("ct")
    tracker.init(flat, box)
    step = tracker.update(flat)
    assert step.box == box
    assert step.status is Status.UNCERTAIN


def test_a_seed_repeats_a_run_whether_or_not_it_is_watched():
    scene = SCENES["deformation"]
    watched, plain, other = create_tracker("ct"), create_tracker("ct"), create_tracker("ct", seed=1)
    for tracker in (watched, plain, other):
        tracker.init(scene[0], scene.truth.box(0))
    steps = []
    for picture in scene.read(range(1, 20)):
        watched.snapshot()
        steps.append([tracker.update(picture) for tracker in (watched, plain, other)])
    assert all(first == second for first, second, _ in steps)
    assert any(first != third for first, _, third in steps)
    assert iou(steps[-1][0].box, scene.truth.box(19)) > 0.6


def test_it_starts_without_torch():
    program = "import sys, tracker; tracker.create_tracker('ct'); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
