"""The background: a Gaussian mixture whose components share one covariance, updated online."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Gaussians:
    """Equation 8: C weights, C x D means, and the D x D covariance within a component."""

    weights: Tensor
    means: Tensor
    covariance: Tensor

    def merged(self) -> "Gaussians":
        """The single Gaussian with the same mean and covariance, as ELDA has."""
        mean = self.weights @ self.means
        apart = self.means - mean
        return Gaussians(
            self.weights.sum()[None], mean[None], self.covariance + apart.T * self.weights @ apart
        )


def updated_weights(weights: Tensor, matched: Tensor, rate: float) -> Tensor:
    """Equation 9, mended so that weights can also fall: `matched` counts this frame's negatives."""
    return torch.lerp(weights, matched / matched.sum(), rate)


class Moments:
    """Equations 10 to 13: each component's count and mean, and the pooled covariance, from running sums."""

    def __init__(self, start: Gaussians, count: float) -> None:
        """`start` weighs as much as `count` samples."""
        self.counts = start.weights * count
        self._sums = start.means * self.counts[:, None]
        self._products = torch.addmm(start.covariance, start.means.T, self._sums, beta=count - 1)

    def add(self, samples: Tensor, components: Tensor) -> None:
        membership = torch.eye(len(self.counts), device=samples.device)[components]
        self.counts += membership.sum(0)
        self._sums.addmm_(membership.T, samples)
        self._products.addmm_(samples.T, samples)

    @property
    def means(self) -> Tensor:
        return self._sums / self.counts[:, None]

    @property
    def covariance(self) -> Tensor:
        return torch.addmm(self._products, self.means.T, self._sums, alpha=-1).div_(self.counts.sum() - 1)


class Whitening:
    """Coordinates in which every component is a unit sphere. Factoring is dear, so one serves many frames."""

    def __init__(self, moments: Moments, ridge: float) -> None:
        covariance = moments.covariance
        covariance.diagonal().add_(ridge)
        self._factor = torch.linalg.cholesky(covariance)
        self.means = self.whiten(moments.means)
        self._directions = self.filters(self.means).T
        self._offsets = self.means.square().sum(1) / -2

    def whiten(self, windows: Tensor) -> Tensor:
        return torch.linalg.solve_triangular(self._factor, windows.T, upper=False).T

    def filters(self, directions: Tensor) -> Tensor:
        """The filters that score raw windows as these directions score whitened ones."""
        return torch.linalg.solve_triangular(self._factor.T, directions.T, upper=True).T

    def match(self, windows: Tensor) -> Tensor:
        """The nearest component to each window, by Mahalanobis distance."""
        return torch.addmm(self._offsets, windows, self._directions).argmax(1)


class Background:
    """One object's background. Weights follow every frame; means and covariance, every `refresh`."""

    def __init__(self, start: Gaussians, count: float, rate: float, ridge: float) -> None:
        self.weights = start.weights
        self._rate, self._ridge = rate, ridge
        self._moments = Moments(start, count)
        self._waiting: list[tuple[Tensor, Tensor]] = []
        self.whitening = Whitening(self._moments, ridge)

    def observe(self, negatives: Tensor) -> None:
        """Take one frame's negatives."""
        if len(negatives):
            components = self.whitening.match(negatives)
            matched = torch.bincount(components, minlength=len(self.weights))
            self.weights = updated_weights(self.weights, matched, self._rate)
            self._waiting.append((negatives, components))

    def refresh(self) -> None:
        if self._waiting:
            self._moments.add(*map(torch.cat, zip(*self._waiting, strict=True)))
            self._waiting.clear()
            self.whitening = Whitening(self._moments, self._ridge)
