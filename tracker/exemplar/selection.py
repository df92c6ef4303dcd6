"""Which short-term models to keep, and how much each counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

Scores = NDArray[np.float32]

# The paper tries once more with another threshold, and does not say which.
_RETRY = 1 / 3


@dataclass(frozen=True)
class Selection:
    """Ranks among the candidates, with the distances between all of them and the threshold that was used."""

    chosen: list[int]
    distances: Scores
    threshold: float

    def rejections(self) -> list[tuple[int, int]]:
        """Each candidate that was too like a chosen one ahead of it, and that one."""
        alike = self.distances < self.threshold
        return [
            (rank, like)
            for rank in range(len(alike))
            if rank not in self.chosen
            for like in [each for each in self.chosen if each < rank and alike[each, rank]][:1]
        ]


def ranked_candidates(scores: Scores, count: int) -> NDArray[np.intp]:
    """Steps 1 and 2 of Algorithm 2: the `count` models that score the newest result highest, best first."""
    return np.argsort(-scores, kind="stable")[:count]


def model_distances(scores: Tensor) -> Scores:
    """Equation 7 between all rows of models x results, on standardised scores and as a mean.

    That makes it 2 - 2 x their correlation, whatever the features' scale and the run's length.
    """
    unit = functional.normalize(scores - scores.mean(1, keepdim=True), dim=1)
    return 2 - 2 * (unit @ unit.T).cpu().numpy()


def select_models(distances: Scores, most: int, threshold: float) -> Selection:
    """Steps 3 to 18 of Algorithm 2, and its one retry, over ranked candidates."""
    chosen = _greedy(distances < threshold, most)
    if len(chosen) < min(most, len(distances)):
        threshold *= _RETRY
        chosen = _greedy(distances < threshold, most)
    return Selection(chosen, distances, threshold)


def _greedy(alike: NDArray[np.bool_], most: int) -> list[int]:
    chosen: list[int] = []
    barred = np.zeros(len(alike), bool)
    for rank in range(len(alike)):
        if len(chosen) < most and not barred[rank]:
            chosen.append(rank)
            barred |= alike[rank]
    return chosen


def short_term_weights(long_term_scores: Scores, ages: NDArray[np.integer], ageing: float) -> Scores:
    """The lambdas of equation 1, adding up to 1: a model counts as far as the long-term model trusts it."""
    weights = np.tanh(long_term_scores.clip(1e-3)) / (1 + ageing * ages)
    return (weights / weights.sum()).astype(np.float32)
