"""Fitting the offline background to pictures, in memory that does not grow with their number."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from tracker.box import Picture
from tracker.exemplar.background import Gaussians
from tracker.exemplar.crops import Region
from tracker.features.base import Extractor, Layer, Projection, all_windows, random_projection

_REGIONS_A_PICTURE = 16
_REACH = 4
_MOST_WINDOWS = 40_000
_EM_ROUNDS = 25


def fit_background(
    pictures: Callable[[], Iterable[Picture]], extractor: Extractor, components: int, seed: int
) -> tuple[tuple[Projection, ...], Gaussians]:
    """Goes through `pictures()` twice: for the projections, then for the mixture."""
    projections = fit_projections(_maps(pictures(), extractor, seed), extractor)
    inner = slice(extractor.geometry.border, extractor.geometry.border + 2 * _REACH + 1)
    projected = (
        [projection(each) for projection, each in zip(projections, maps, strict=True)]
        for maps in _maps(pictures(), extractor, seed)
    )
    batches = (all_windows(maps, extractor.layers)[:, inner, inner].flatten(0, 2) for maps in projected)
    return projections, fit_mixture(_reservoir(batches, seed), components, seed)


def fit_projections(all_maps: Iterable[list[Tensor]], extractor: Extractor) -> tuple[Projection, ...]:
    """Each layer's principal components."""
    # The products of cells with a 1 appended hold the count, the sums and the second moments.
    products = [
        torch.zeros(each.channels + 1, each.channels + 1, device=extractor.device)
        for each in extractor.layers
    ]
    for maps in all_maps:
        for total, each in zip(products, maps, strict=True):
            cells = torch.nn.functional.pad(each[0].flatten(1).T, (0, 1), value=1)
            total.addmm_(cells.T, cells)
    return tuple(map(_principal_components, products, extractor.layers))


def _principal_components(products: Tensor, layer: Layer) -> Projection:
    moments = products / products[-1, -1]
    mean = moments[-1, :-1]
    if layer.reduced is None:
        return Projection(random_projection(layer, mean.device, 0).basis, -mean)
    variances, axes = torch.linalg.eigh(moments[:-1, :-1] - mean.outer(mean))
    basis = axes[:, -layer.reduced :].flip(1) / variances[-layer.reduced :].mean().clamp(min=1e-9).sqrt()
    return Projection(basis, -mean @ basis)


def fit_mixture(samples: Tensor, components: int, seed: int, rounds: int = _EM_ROUNDS) -> Gaussians:
    """Expectation maximisation, for components that share a covariance."""
    products = samples.T @ samples / len(samples)
    floor = torch.eye(len(products), device=samples.device) * (
        1e-2 * samples.var(0, correction=0).mean() + 1e-6
    )
    shares = _k_means(samples, components, seed)
    for _ in range(rounds):
        mixture = _maximisation(samples, shares, products)
        shares = _expectation(samples, mixture, floor)
    return _maximisation(samples, shares, products)


def _maximisation(samples: Tensor, shares: Tensor, products: Tensor) -> Gaussians:
    # No component may end up empty, since it would have no mean.
    shares = shares + 1e-6
    counts = shares.sum(0)
    weights, means = counts / counts.sum(), shares.T @ samples / counts[:, None]
    return Gaussians(weights, means, products - means.T * weights @ means)


def _expectation(samples: Tensor, mixture: Gaussians, floor: Tensor) -> Tensor:
    directions = torch.cholesky_solve(mixture.means.T, torch.linalg.cholesky(mixture.covariance + floor))
    offsets = mixture.weights.log() - (mixture.means * directions.T).sum(1) / 2
    return (samples @ directions + offsets).softmax(1)


def _k_means(samples: Tensor, components: int, seed: int) -> Tensor:
    """Where EM starts: samples x components, one 1 in each row."""
    random = np.random.default_rng(seed)
    centres = samples[random.integers(len(samples)), None]
    while len(centres) < components:
        # Each next centre is likelier to be drawn far from those that there are.
        odds = torch.cdist(samples, centres).amin(1).cpu().double().numpy() ** 4 + 1e-12
        centres = torch.cat([centres, samples[random.choice(len(samples), p=odds / odds.sum()), None]])
    for _ in range(10):
        shares = torch.eye(components, device=samples.device)[torch.cdist(samples, centres).argmin(1)]
        centres = shares.T @ samples / shares.sum(0).clamp(min=1)[:, None]
    return shares


def with_components(mixture: Gaussians, count: int) -> Gaussians:
    """A fitted mixture with fewer components, the nearest being merged, or with more, the heaviest split."""
    while len(mixture.weights) > count:
        means = mixture.means
        pair = list(
            min(combinations(range(len(means)), 2), key=lambda p: float(means[p[0]].dist(means[p[1]])))
        )
        weight = mixture.weights[pair].sum()
        one = Gaussians(mixture.weights[pair] / weight, means[pair], mixture.covariance / weight).merged()
        mixture = _replaced(mixture, pair, Gaussians(weight[None], one.means, one.covariance * weight))
    while len(mixture.weights) < count:
        heaviest = int(mixture.weights.argmax())
        # One column of the covariance's Cholesky factor: taking it out leaves a valid covariance.
        column = mixture.covariance[mixture.covariance.diagonal().argmax()]
        apart, weight = column / column.max().sqrt(), mixture.weights[heaviest]
        means = torch.stack([mixture.means[heaviest] + apart, mixture.means[heaviest] - apart])
        halves = Gaussians((weight / 2).repeat(2), means, mixture.covariance - weight * apart.outer(apart))
        mixture = _replaced(mixture, [heaviest], halves)
    return mixture


def _replaced(mixture: Gaussians, gone: list[int], new: Gaussians) -> Gaussians:
    kept = [index for index in range(len(mixture.weights)) if index not in gone]
    weights, means = (
        torch.cat([mixture.weights[kept], new.weights]),
        torch.cat([mixture.means[kept], new.means]),
    )
    return Gaussians(weights, means, new.covariance)


def _maps(pictures: Iterable[Picture], extractor: Extractor, seed: int) -> Iterator[list[Tensor]]:
    """Search regions round imagined objects of many sizes and shapes."""
    random = np.random.default_rng(seed)
    reach = _REACH + extractor.geometry.border
    for picture in pictures:
        extent = np.array(picture.shape[1::-1])
        for _ in range(_REGIONS_A_PICTURE):
            size = extent.min() * np.exp(random.uniform(-3.2, -1.4) + random.normal(0, 0.25, 2))
            region = Region(extent * random.uniform(0.25, 0.75, 2), size, (reach, reach), extractor.geometry)
            yield extractor(torch.from_numpy(region.crop(picture)[None]).to(extractor.device))


def _reservoir(batches: Iterator[Tensor], seed: int) -> Tensor:
    """An even sample of all the batches' rows."""
    random = np.random.default_rng(seed)
    seen = 0
    for batch in batches:
        if not seen:
            kept = batch.new_empty(_MOST_WINDOWS, batch.shape[1])
        for row in batch:
            place = seen if seen < _MOST_WINDOWS else int(random.integers(seen + 1))
            if place < _MOST_WINDOWS:
                kept[place] = row
            seen += 1
    return kept[:seen]
