"""Exemplar LDA detectors against the background mixture, in whitened coordinates."""

from dataclasses import dataclass

import torch
from torch import Tensor

from tracker.exemplar.background import Whitening


@dataclass(frozen=True)
class Detectors:
    """Equation 2, scaled so that a detector gives its own exemplar 1 and the background's mean 0."""

    directions: Tensor
    mean: Tensor
    whitening: Whitening

    def scores(self, whitened: Tensor) -> Tensor:
        """Detectors x windows."""
        return self.directions @ (whitened - self.mean).T

    def chosen(self, rows: list[int] | Tensor) -> "Detectors":
        return Detectors(self.directions[rows], self.mean, self.whitening)

    def joined(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 1 is linear, so each row of `weights` gives one filter over raw windows, and a bias."""
        directions = weights @ self.directions
        return self.whitening.filters(directions), -(directions @ self.mean)


def exemplar_detectors(whitened: Tensor, whitening: Whitening, weights: Tensor) -> Detectors:
    """Equation 3 for each exemplar, with the mean and covariance of the mixture under its present weights.

    That covariance is the identity plus the spread of the components' means, which has low rank,
    so the Woodbury identity inverts it and the weights can change on every frame.
    """
    mean = weights @ whitening.means
    spread = (whitening.means - mean) * weights.sqrt()[:, None]
    inner = torch.addmm(torch.eye(len(weights), device=mean.device), spread, spread.T)
    centred = whitened - mean
    directions = torch.addmm(centred, centred @ spread.T @ torch.linalg.inv(inner), spread, alpha=-1)
    own_scores = torch.linalg.vecdot(directions, centred).clamp_(min=1e-6)
    return Detectors(directions.div_(own_scores[:, None]), mean, whitening)
