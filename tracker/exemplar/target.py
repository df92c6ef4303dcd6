"""One followed object: where it is, how sure that is, and what has been learned of it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tracker.base import Status, Step
from tracker.box import Box, Picture
from tracker.exemplar.background import Background
from tracker.exemplar.crops import Region, Vector, thumbnail
from tracker.exemplar.locating import Finding, locate
from tracker.exemplar.locating import K
from tracker.exemplar.looking import Eyes, Response, Search, Sight
from tracker.exemplar.models import Exemplar, ObjectModel
from tracker.exemplar.settings import ExemplarSettings
from tracker.features.base import Geometry

K.update(sure=0.22, rel=0.5, size_rate=0.5, vel=0.7, vrate=0.5, view_every=4, recent=1, found=0.75, lost_after=12, neg=1.9, minsize=0, wide=12, hold=0.25, hitrate=.05, aspect_pull=0.0)

# The paper's ring of negatives starts this many pixels from the result.
_RING = 5
# A radius in pixels is held between these numbers of cells, so that any box can move and none is too dear.
_RADIUS_CELLS = (1.5, 14)
_MOST_VIEWS = 2


@dataclass(frozen=True)
class Lesson:
    """The negatives of a learning step, as indices among the region's windows, and their components."""

    cells: np.ndarray
    components: Tensor
    weights_before: Tensor


def search_radii(size: Vector, geometry: Geometry, settings: ExemplarSettings) -> Vector:
    """How far to search across and down, in cells."""
    if not settings.radius:
        return np.full(2, settings.reach * 1.5)
    return (settings.radius * geometry.box / (size * geometry.stride)).clip(*_RADIUS_CELLS)


def search_region(centre: Vector, size: Vector, geometry: Geometry, settings: ExemplarSettings) -> Region:
    if not settings.radius:
        return Region(centre, size, (settings.reach, settings.reach), geometry)
    across, down = (search_radii(size, geometry, settings).astype(int) + max(geometry.border, 1)).tolist()
    return Region(centre, size, (across, down), geometry)


class Target:
    def __init__(
        self, picture: Picture, sight: Sight, frame: int, background: Background, eyes: Eyes, settings: ExemplarSettings
    ) -> None:
        self._eyes, self._settings, self.background = eyes, settings, background
        self._extent = np.array(picture.shape[1::-1], float)
        self.centre, self.size, self._velocity = sight.region.centre, sight.region.size, np.zeros(2)
        self.frame, self.age, self.unsure = frame, 0, 0
        self.step = Step(self.box, 1.0, Status.TRACKED)
        self.finding: Finding | None = None
        self._usual_strength = 0.0
        self._learned_at = self._refreshed_at = self._viewed_at = 0

        self.lesson: Lesson | None = self._observe(sight, most=400)
        background.refresh()
        self.model = ObjectModel(self._exemplar(picture, sight, self.box, frame), background, settings)
        view = eyes.view(sight, self.box, sure=True)
        self._sure_views = [] if view is None else [view]
        self._recent_view = eyes.view(sight, self.box, sure=False)

    @property
    def box(self) -> Box:
        return Box.around(*self.centre.tolist(), *self.size.tolist())

    def remember(self, picture: Picture, sight: Sight, box: Box, frame: int) -> None:
        self.model.add_long_term(self._exemplar(picture, sight, box, frame))
        if len(self._sure_views) < _MOST_VIEWS and (view := self._eyes.view(sight, box, sure=True)) is not None:
            self._sure_views.append(view)

    def near_search(self) -> Search:
        centre = (self.centre + K["vel"] * self._settings.motion * self._velocity).clip(0, self._extent)
        return self._search(search_region(centre, self.size, self._eyes.extractor.geometry, self._settings))

    def wide_search(self) -> Search:
        """Round the last place at first; then tile after tile, farther and farther, in ever longer sweeps."""
        reach = K["wide"]
        around = Region(self.centre, self.size, (reach, reach), self._eyes.extractor.geometry)
        turn = self.unsure - 2
        if turn < 0 or turn % 3 == 2:
            return self._search(around)
        pitch = around.step * (2 * reach - 2)
        lines = [(np.arange(count) + 0.5) * side / count for side, count in zip(self._extent, np.ceil(self._extent / pitch), strict=True)]
        tiles = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2)
        tiles = tiles[np.argsort(np.hypot(*(tiles - self.centre).T), kind="stable")]
        return self._search(Region(tiles[(turn - turn // 3) % len(tiles)], self.size, around.reach, around.geometry))

    def _search(self, region: Region) -> Search:
        views = None if self._recent_view is None else torch.cat([*self._sure_views, *[self._recent_view] * K["recent"]])
        return Search(region, self.model.ensemble, views)

    def locate_near(self, response: Response) -> Finding:
        region = response.sight.region
        offsets = ((region.centres - region.centre) / region.size) ** 2
        prior = np.exp(-offsets.sum(-1) / (2 * K["prior"] ** 2)) if self._settings.motion else 1.0
        return locate(response, self._searched(region), prior, self._settings.subcell)

    def locate_far(self, response: Response) -> Finding:
        return locate(response, np.ones(response.scores.shape, bool), 1.0, self._settings.subcell)

    def believes(self, finding: Finding) -> bool:
        return not self._settings.cautious or finding.strength >= max(K["sure"], K["rel"] * self._usual_strength)

    def recognises(self, finding: Finding) -> bool:
        """Far from where it was, only a match nearly as good as the usual one, with no rival, is the object."""
        return self.believes(finding) and finding.strength >= K["found"] * self._usual_strength and finding.rival < 0.8

    def settle(self, picture: Picture, finding: Finding, frame: int, jumped: bool = False) -> None:
        """Take this frame's finding, and learn from it if it can be trusted."""
        self.frame, self.age, self.finding, self.lesson = frame, self.age + 1, finding, None
        sure = self.believes(finding)
        moved = finding.centre.clip(0, self._extent) - self.centre
        if sure:
            self._usual_strength += (finding.strength - self._usual_strength) * max(K["hitrate"], 1 / self.age)
            self._velocity += K["vrate"] * (moved * (not (jumped and self.unsure)) - self._velocity)
            self.size = self.size * (finding.size / self.size) ** K["size_rate"]
            if self._eyes.refiner:
                self.size = self.size.clip(np.minimum(self.size * 1.05, 4), np.maximum(self.size / 1.05, self._extent * 1.1))
        else:
            self._velocity *= 0.9
            if finding.strength < K["hold"] * self._usual_strength:
                moved = (self.centre + self._velocity).clip(0, self._extent) - self.centre
        self.centre = self.centre + moved
        self.unsure = 0 if sure else self.unsure + 1
        status = Status.TRACKED if sure else Status.UNCERTAIN if self.unsure < K["lost_after"] else Status.LOST
        self.step = Step(self.box, finding.strength, status)
        if sure and self.age - self._learned_at >= self._settings.learn_every:
            self._learn(picture, finding)

    def _learn(self, picture: Picture, finding: Finding) -> None:
        sight, self._learned_at = finding.response.sight, self.age
        self.lesson = self._observe(sight, self._settings.negatives)
        if self.age - self._refreshed_at >= self._settings.refresh_every:
            self.background.refresh()
            self._refreshed_at = self.age
        self.model.add_short_term(self._exemplar(picture, sight, self.box, self.frame))
        if self.age - self._viewed_at >= K["view_every"]:
            self._recent_view, self._viewed_at = self._eyes.view(sight, finding.box, sure=False), self.age

    def _exemplar(self, picture: Picture, sight: Sight, box: Box, frame: int) -> Exemplar:
        window = sight.windows[sight.region.cell_at(np.array(box.centre))].clone()
        return Exemplar(frame, self.age, window, thumbnail(picture, box))

    def _searched(self, region: Region) -> np.ndarray:
        radii = search_radii(region.size, region.geometry, self._settings) * region.step
        return (((region.centres - region.centre) / radii) ** 2).sum(-1) <= 1

    def ring(self, region: Region) -> np.ndarray:
        """The windows that count as background: those searched, away from the result."""
        apart = region.centres - self.centre
        least_cells = 0.75 if self._settings.radius else K["neg"]
        away = (np.hypot(*(apart / region.step).T).T > least_cells) & (np.hypot(*apart.T).T > _RING * bool(self._settings.radius))
        return self._searched(region) & away

    def _observe(self, sight: Sight, most: int) -> Lesson:
        cells = np.flatnonzero(self.ring(sight.region))
        cells = np.random.default_rng(self.age).permutation(cells)[:most]
        before = self.background.weights
        return Lesson(cells, self.background.observe(sight.windows.flatten(0, 1)[torch.from_numpy(cells)]), before)
