"""One object's exemplars, and the ensemble of detectors made from them."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tracker.box import Picture
from tracker.exemplar.background import Background
from tracker.exemplar.crops import Vector
from tracker.exemplar.lda import Detectors, exemplar_detectors
from tracker.exemplar.selection import (
    Scores,
    Selection,
    model_distances,
    ranked_candidates,
    select_models,
    short_term_weights,
)
from tracker.exemplar.settings import ExemplarSettings


@dataclass(frozen=True, eq=False)
class Exemplar:
    frame: int
    # How many frames the object had been followed for.
    born: int
    window: Tensor
    thumbnail: Picture
    # Windows lie on a grid, so the object was this many cells from the window's centre: x, y.
    offset: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Ensemble:
    """Equation 1. Exemplars, detectors and weights go together, the long-term ones first."""

    exemplars: tuple[Exemplar, ...]
    long_term: int
    detectors: Detectors
    weights: Scores
    # The whole as one filter and its long-term part as another, 2 x D, with their biases.
    filters: Tensor
    biases: Tensor
    # The rows of the short-term models in use; and of Algorithm 2's candidates, if it chose them.
    selected: list[int]
    candidates: list[int]
    selection: Selection | None
    # Where the object is from the peak, in cells, as the exemplars' offsets have it.
    offset: Vector


class ObjectModel:
    def __init__(self, first: Exemplar, background: Background, settings: ExemplarSettings) -> None:
        self._settings, self._background = settings, background
        self._exemplars, self._long_term = [first], 1
        self._whitening = background.whitening
        self._whitened = self._whitening.whiten(first.window[None])
        self.ensemble = self._assembled()

    def add_long_term(self, exemplar: Exemplar) -> None:
        self._insert(self._long_term, exemplar)
        self._long_term += 1
        self.ensemble = self._assembled()

    def add_short_term(self, exemplar: Exemplar) -> None:
        """The oldest model that is not in use makes room, so that a frame's cost does not grow."""
        rows = range(self._long_term, len(self._exemplars))
        if len(rows) >= self._settings.memory:
            in_use = set(self.ensemble.selected)
            oldest = next((row for row in rows if row not in in_use), rows[0])
            del self._exemplars[oldest]
            self._whitened = torch.cat([self._whitened[:oldest], self._whitened[oldest + 1 :]])
        self._insert(len(self._exemplars), exemplar)
        self.ensemble = self._assembled()

    def _insert(self, row: int, exemplar: Exemplar) -> None:
        self._exemplars.insert(row, exemplar)
        if self._whitening is self._background.whitening:
            whitened = self._whitening.whiten(exemplar.window[None])
            self._whitened = torch.cat([self._whitened[:row], whitened, self._whitened[row:]])
        else:
            self._whitening = self._background.whitening
            self._whitened = self._whitening.whiten(torch.stack([each.window for each in self._exemplars]))

    def _assembled(self) -> Ensemble:
        count, long_term = len(self._exemplars), self._long_term
        detectors = exemplar_detectors(self._whitened, self._whitening, self._background.weights)
        # The result on the last frame learned from; at the start, the box that tracking starts from.
        newest = count - 1 if count > long_term else 0
        on_newest = detectors.scores(self._whitened[newest, None])[:, 0].cpu().numpy()
        selected, candidates, selection = self._select(detectors, on_newest)

        weights = np.zeros((2, count), np.float32)
        # Of several drawn boxes, those count most that look like the object now.
        likeness = on_newest.clip(0.05, 0.6)
        weights[:, :long_term] = likeness[:long_term] / likeness[:long_term].sum()
        if selected:
            trust = (
                weights[1, :long_term]
                @ detectors.chosen([*range(long_term)]).scores(self._whitened).cpu().numpy()
            )
            ages = np.array([self._exemplars[-1].born - self._exemplars[row].born for row in selected])
            weights[0] *= self._settings.long_term_weight
            weights[0, selected] = (1 - self._settings.long_term_weight) * short_term_weights(
                trust[selected], ages, self._settings.ageing
            )
        shares = weights[0] * likeness
        filters, biases = detectors.joined(torch.from_numpy(weights).to(self._whitened.device))
        return Ensemble(
            tuple(self._exemplars),
            long_term,
            detectors,
            weights[0],
            filters,
            biases,
            selected,
            candidates,
            selection,
            (shares / shares.sum()) @ np.array([each.offset for each in self._exemplars]),
        )

    def _select(
        self, detectors: Detectors, on_newest: Scores
    ) -> tuple[list[int], list[int], Selection | None]:
        settings, rows = self._settings, list(range(self._long_term, len(self._exemplars)))
        if not (rows and settings.select):
            return rows, [], None
        candidates = (self._long_term + ranked_candidates(on_newest[rows], settings.candidates)).tolist()
        distances = model_distances(detectors.chosen(candidates).scores(self._whitened))
        selection = select_models(distances, settings.models, settings.tau)
        return [candidates[rank] for rank in selection.chosen], candidates, selection
