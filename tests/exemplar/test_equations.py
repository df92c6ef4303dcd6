"""Each equation and algorithm of the paper against a slow, obvious computation."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from tracker.exemplar.background import Background, Gaussians, Moments, updated_weights
from tracker.exemplar.crops import Region
from tracker.exemplar.fitting import fit_mixture, with_components
from tracker.exemplar.lda import exemplar_detectors
from tracker.exemplar.locating import peaks, subcell_offset
from tracker.exemplar.regions import near_region, ring
from tracker.exemplar.selection import model_distances, ranked_candidates, select_models, short_term_weights
from tracker.exemplar.settings import ECT_PAPER, ELDA
from tracker.features.hog import Hog
from tracker.features.vgg import VggF

RIDGE = 0.1


@pytest.fixture
def random():
    return np.random.default_rng(1)


def tensor(values):
    return torch.tensor(np.asarray(values), dtype=torch.float32)


def clusters(random, counts=(50, 30, 20), dimensions=6):
    centres = random.normal(0, 6, (len(counts), dimensions))
    labels = np.repeat(np.arange(len(counts)), counts)
    return centres[labels] + random.normal(size=(len(labels), dimensions)) @ np.triu(
        np.full((dimensions,) * 2, 0.5)
    ), labels


def mixture_of(samples, labels):
    means = np.array([samples[labels == each].mean(0) for each in np.unique(labels)])
    within = np.cov((samples - means[labels]).T)
    return Gaussians(tensor(np.bincount(labels) / len(labels)), tensor(means), tensor(within))


def test_online_moments_equal_those_of_all_the_samples(random):
    samples, labels = clusters(random, (150, 90, 60))
    order = random.permutation(len(samples))
    first, *batches = np.array_split(order, 6)
    moments = Moments(mixture_of(samples[first], labels[first]), len(first))
    for batch in batches:
        moments.add(tensor(samples[batch]), torch.tensor(labels[batch]))
    expected = mixture_of(samples, labels)
    assert_allclose(moments.counts, [150, 90, 60], rtol=1e-5)
    assert_allclose(moments.means, expected.means, atol=1e-4)
    assert_allclose(moments.covariance, expected.covariance, atol=1e-3)


def test_one_merged_gaussian_has_the_mean_and_covariance_of_all_the_samples(random):
    samples, labels = clusters(random, (5000, 3000, 2000))
    merged = mixture_of(samples, labels).merged()
    assert_allclose(merged.means[0], samples.mean(0), atol=1e-4)
    assert_allclose(merged.covariance, np.cov(samples.T), rtol=1e-3, atol=1e-3)


def test_weights_move_towards_this_frames_matches():
    weights = updated_weights(tensor([0.5, 0.3, 0.2]), torch.tensor([0, 1, 3]), 0.7)
    assert_allclose(weights, [0.15, 0.09 + 0.175, 0.06 + 0.525], rtol=1e-6)


def test_a_negative_matches_the_nearest_component_by_mahalanobis_distance(random):
    mixture = mixture_of(*clusters(random))
    windows = random.normal(0, 6, (200, 6))
    precision = np.linalg.inv(mixture.covariance.numpy() + RIDGE * np.eye(6))
    expected = [
        np.argmin([(x - mean) @ precision @ (x - mean) for mean in mixture.means.numpy()]) for x in windows
    ]
    assert Background(mixture, 100, 0.7, RIDGE).whitening.match(tensor(windows)).tolist() == expected


@pytest.mark.parametrize("weights", [(0.5, 0.3, 0.2), (0.0, 0.1, 0.9)])
def test_the_ensemble_is_the_weighted_sum_of_lda_detectors_under_the_present_weights(random, weights):
    mixture = mixture_of(*clusters(random))
    whitening = Background(mixture, 100, 0.7, RIDGE).whitening
    exemplars, windows, lambdas = (
        random.normal(0, 4, (4, 6)),
        random.normal(0, 4, (30, 6)),
        [0.4, 0.3, 0.2, 0.1],
    )
    detectors = exemplar_detectors(whitening.whiten(tensor(exemplars)), whitening, tensor(weights))

    means = mixture.means.numpy()
    mean = np.array(weights) @ means
    between = sum(
        weight * np.outer(each - mean, each - mean) for weight, each in zip(weights, means, strict=True)
    )
    covariance = mixture.covariance.numpy() + between + RIDGE * np.eye(6)
    omegas = [np.linalg.solve(covariance, exemplar - mean) for exemplar in exemplars]
    expected = np.array(
        [(windows - mean) @ w / (w @ (x - mean)) for w, x in zip(omegas, exemplars, strict=True)]
    )
    assert_allclose(detectors.scores(whitening.whiten(tensor(windows))), expected, atol=2e-3)
    filters, biases = detectors.joined(tensor([lambdas]))
    assert_allclose(tensor(windows) @ filters[0] + biases[0], lambdas @ expected, atol=2e-3)


def test_distances_are_mean_squared_differences_of_standardised_scores(random):
    scores = random.normal(size=(5, 40))
    standard = (scores - scores.mean(1, keepdims=True)) / scores.std(1, keepdims=True)
    expected = [[np.mean((u - z) ** 2) for z in standard] for u in standard]
    assert_allclose(model_distances(tensor(scores)), expected, atol=1e-5)


def on_a_line(*places):
    return np.abs(np.subtract.outer(places, places))


def test_algorithm_2_on_a_case_worked_by_hand():
    ranked = ranked_candidates(np.array([0.2, 0.9, 0.5, 0.7, 0.8, 0.1, 0.6]), 6)
    assert ranked.tolist() == [1, 4, 3, 6, 2, 0]
    # The second is too near the first. The third is near only to that rejected one, and stays.
    # The fourth is too near the third; the fifth fills the set, so the sixth is never reached.
    selection = select_models(on_a_line(0, 0.2, 0.4, 0.5, 1.0, 2.0), most=3, threshold=0.3)
    assert (selection.chosen, selection.threshold) == ([0, 2, 4], 0.3)
    assert selection.rejections() == [(1, 0), (3, 2)]


def test_algorithm_2_tries_another_threshold_once_and_only_once():
    selection = select_models(on_a_line(0, 0.05, 0.15, 0.4), most=4, threshold=0.3)
    assert selection.chosen == [0, 2, 3]
    assert selection.threshold == pytest.approx(0.1)


def test_short_term_weights_follow_the_long_term_score_and_fall_with_age():
    expected = np.array([np.tanh(1), np.tanh(0.5), np.tanh(0.5) / 2])
    weights = short_term_weights(np.array([1, 0.5, 0.5]), np.array([0, 0, 10]), ageing=0.1)
    assert_allclose(weights, expected / expected.sum(), rtol=1e-6)


def test_non_maximum_suppression_keeps_the_windows_that_beat_their_neighbours(random):
    scores = random.random((9, 11))
    expected = [
        (row, column)
        for row, column in np.ndindex(scores.shape)
        if scores[row, column] == scores[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].max()
    ]
    assert peaks(scores) == sorted(expected, key=lambda cell: -scores[cell])


def test_a_peak_is_found_between_cells():
    rows, columns = np.mgrid[:7, :7]
    scores = -((columns - 3.3) ** 2) - 2 * (rows - 1.8) ** 2
    assert_allclose(subcell_offset(scores, 2, 3), [0.3, -0.2], atol=1e-9)


def test_a_conv5_cell_maps_back_to_its_224_pixel_window():
    region = Region(np.array([100.0, 80.0]), np.array([56.0, 112.0]), (3, 2), VggF.geometry)
    assert region.crop_size == (224 + 6 * 16, 224 + 4 * 16)
    assert_allclose(region.step, [16 * 56 / 224, 16 * 112 / 224])
    for row, column in np.ndindex(5, 7):
        corner = region.corner + np.array([16 * column, 16 * row]) * (56 / 224, 112 / 224)
        assert_allclose(region.centres[row, column], corner + region.size / 2)
        assert region.cell_at(region.centres[row, column] + 1) == (row, column)


def test_the_negatives_are_the_windows_in_the_papers_ring():
    centre = np.array([200.0, 150.0])
    region = near_region(centre, np.array([28.0, 28.0]), Hog.geometry, ELDA)
    distances = np.linalg.norm(region.centres - centre, axis=-1)
    assert (ring(region, centre, ELDA) == ((distances > 5) & (distances <= 30))).all()


def test_the_published_settings_are_the_papers():
    paper = ECT_PAPER
    assert (paper.candidates, paper.models, paper.tau) == (100, 20, 0.3)
    assert (paper.components, paper.alpha, paper.radius) == (7, 0.7, 30)


def test_em_finds_the_components_that_made_the_samples(random):
    samples, labels = clusters(random, (1500, 900, 600))
    fitted, expected = fit_mixture(tensor(samples), 3, seed=0), mixture_of(samples, labels)
    order = fitted.weights.argsort(descending=True)
    assert_allclose(fitted.weights[order], expected.weights, atol=0.01)
    assert_allclose(fitted.means[order], expected.means, atol=0.05)
    assert_allclose(fitted.covariance, expected.covariance, atol=0.05)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_changing_the_number_of_components_keeps_the_overall_mean_and_covariance(random, count):
    mixture = mixture_of(*clusters(random))
    changed = with_components(mixture, count)
    assert len(changed.weights) == count
    assert_allclose(changed.merged().means, mixture.merged().means, atol=1e-4)
    assert_allclose(changed.merged().covariance, mixture.merged().covariance, atol=1e-3)
    assert torch.linalg.eigvalsh(changed.covariance).min() > 0
