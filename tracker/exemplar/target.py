"""One followed object: where it is, and what has been learned of it."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracker.base import Status, Step
from tracker.box import Picture
from tracker.exemplar.background import Background
from tracker.exemplar.belief import Belief
from tracker.exemplar.course import Course
from tracker.exemplar.crops import Region, thumbnail
from tracker.exemplar.cuts import CutDetector
from tracker.exemplar.locating import Finding, locate, refiner_bias
from tracker.exemplar.looking import Eyes, Keepsake, Response, Search, Sight
from tracker.exemplar.models import Exemplar, ObjectModel
from tracker.exemplar.recovery import Recovery
from tracker.exemplar.regions import near_region, ring, searched
from tracker.exemplar.settings import ExemplarSettings

_FIRST_NEGATIVES = 400
_MOST_VIEWS = 3
_CLEAR_ENOUGH_TO_COAST = 0.8

_FRAMES_BETWEEN_WIDE_LOOKS = 2
_FRAMES_BETWEEN_SECOND_OPINIONS = 8
# Those that find nothing better come up to this many times as seldom.
_MOST_PATIENCE = 4
# The deviation of the preference for the predicted place, in boxes.
_PRIOR_WIDTH = 0.9


@dataclass(frozen=True)
class Lesson:
    """The negatives of a learning step, as indices among the region's windows."""

    cells: NDArray[np.intp]
    weights_before: Tensor


class Target:
    def __init__(
        self,
        picture: Picture,
        sight: Sight,
        frame: int,
        background: Background,
        eyes: Eyes,
        settings: ExemplarSettings,
    ) -> None:
        self._eyes, self.settings, self.background = eyes, settings, background
        self.course = Course(picture, sight.region.centre, sight.region.size, settings)
        self.belief = Belief(settings.cautious)
        self._cuts = CutDetector(picture)
        self._cut = False
        self._recovery = Recovery(picture, self.course.box, self.belief)
        self.frame, self.step = frame, Step(self.course.box, 1.0, Status.TRACKED)
        self.finding: Finding | None = None
        self._age = self._detected_at = self._learned_at = self._refreshed_at = self._looked_wide_at = 0

        self.lesson: Lesson | None = self._observe(sight, _FIRST_NEGATIVES)
        background.refresh()
        keepsake = eyes.keepsake(sight)
        self.model = ObjectModel(
            Exemplar(frame, 0, keepsake.window, thumbnail(picture, self.course.box)), background, settings
        )
        # Things turn round, so the refiner is also shown the object in a mirror.
        self._views = [] if keepsake.view is None else [keepsake.view, eyes.mirrored_view(sight)]
        self._bias = np.zeros((2, 2))
        if self._views:
            self._bias = refiner_bias(eyes.respond([sight], [self._search(sight.region)])[0])

    def remember(self, keepsake: Keepsake, picture: Picture, frame: int) -> None:
        self.model.add_long_term(Exemplar(frame, self._age, keepsake.window, picture))
        if keepsake.view is not None and len(self._views) < _MOST_VIEWS:
            self._views.append(keepsake.view)

    def begin(self, picture: Picture, frame: int) -> Search | None:
        """Start a frame. None if the object has changed so little that its pixels' motion is enough."""
        self.frame, self._age, self.lesson = frame, self._age + 1, None
        self._cut = self.settings.cautious and self._cuts.is_cut(picture)
        if self._cut:
            self.belief.interrupt()
        centre, size = self.course.predict(picture, self.belief.status is Status.TRACKED)
        if self._may_coast():
            self.course.coast(picture)
            self.step = Step(self.course.box, self.step.confidence, Status.TRACKED)
            return None
        return self._search(near_region(centre, size, self._eyes.extractor.geometry, self.settings))

    def finish(self, picture: Picture, response: Response) -> None:
        """End a frame with the response to its search, and learn from the result if it can be trusted."""
        belief = self.belief
        finding = self._locate_near(response)
        lost = belief.status is Status.LOST
        trusted = self._recovery.confirms(picture, finding, self._find) if lost else belief.trusts(finding)
        far = None
        if self.settings.recover and self._is_time_to_look_wider(finding, trusted):
            self._looked_wide_at = self._age
            far = self._recovery.look_wider(picture, self.course, finding, self._find)
        self.finding, self._detected_at = far or finding, self._age

        clarity, interrupted = belief.clarity(self.finding), belief.unseen > 0 or self._cut
        belief.update(self.finding, trusted or far is not None, self.course.sticks_out)
        if far:
            self.course.jump(picture, far)
        elif trusted:
            self.course.correct(picture, finding, clarity, interrupted)
        elif belief.unseen:
            self.course.drift(belief.status is Status.LOST)
        else:
            self.course.glimpse(finding)
        self.step = Step(self.course.box, belief.confidence(self.finding), belief.status, self._cut)
        if not belief.unclear:
            self._recovery.seen_clearly(picture, self.course.box, self._age)
        if belief.status is Status.TRACKED and self._age - self._learned_at >= self.settings.learn_every:
            self._learn(picture, self.finding.response.sight)

    @property
    def coasted(self) -> bool:
        return self._detected_at != self._age

    def finding_to_show(self, picture: Picture) -> Finding | None:
        """On a coasted frame the detectors were not asked, so they are asked now. Nothing is learned."""
        if not self.coasted:
            return self.finding
        region = near_region(
            self.course.centre, self.course.size, self._eyes.extractor.geometry, self.settings
        )
        return self._locate_near(self._look(picture, region))

    def _may_coast(self) -> bool:
        return (
            self._age - self._detected_at <= self.settings.coast
            and self.course.agreement >= self.settings.steady
            and self.finding is not None
            and not self.belief.unclear
            and self.belief.clarity(self.finding) > _CLEAR_ENOUGH_TO_COAST
        )

    def _is_time_to_look_wider(self, near: Finding, trusted: bool) -> bool:
        """At once when the object goes missing; after that now and then, as it costs four near looks."""
        if trusted and self.belief.is_clear(near):
            return False
        waited = self._age - self._looked_wide_at
        if trusted:
            patience = min(1 + self._recovery.looks_in_vain, _MOST_PATIENCE)
            return min(waited / patience, self.belief.unclear + 1) >= _FRAMES_BETWEEN_SECOND_OPINIONS
        return self.step.status is Status.TRACKED or waited >= _FRAMES_BETWEEN_WIDE_LOOKS

    def _locate_near(self, response: Response) -> Finding:
        region = response.sight.region
        offsets = (((region.centres - region.centre) / region.size) ** 2).sum(-1)
        prior = np.exp(-offsets / (2 * _PRIOR_WIDTH**2)) if self.settings.motion else 1.0
        return locate(
            response,
            response.scores,
            searched(region, self.settings),
            prior,
            self.settings.subcell,
            self._bias,
        )

    def _find(self, picture: Picture, region: Region, allowed: NDArray[np.bool_] | bool) -> Finding:
        """By the long-term models alone, since the short-term ones may have drifted."""
        response = self._look(picture, region)
        return locate(response, response.long_term, allowed, 1.0, self.settings.subcell, self._bias)

    def _look(self, picture: Picture, region: Region) -> Response:
        return self._eyes.search(picture, {0: self._search(region)})[0]

    def _search(self, region: Region) -> Search:
        return Search(region, self.model.ensemble, torch.cat(self._views) if self._views else None)

    def _learn(self, picture: Picture, sight: Sight) -> None:
        self.lesson, self._learned_at = self._observe(sight, self.settings.negatives), self._age
        if self._age - self._refreshed_at >= self.settings.refresh_every:
            self.background.refresh()
            self._refreshed_at = self._age
        region, box = sight.region, self.course.box
        cell = region.cell_at(self.course.centre)
        offset = tuple((self.course.centre - region.centres[cell]) / region.step)
        self.model.add_short_term(
            Exemplar(self.frame, self._age, sight.windows[cell].clone(), thumbnail(picture, box), offset)
        )

    def _observe(self, sight: Sight, most: int) -> Lesson:
        cells = np.flatnonzero(ring(sight.region, self.course.centre, self.settings))
        # Seeded by this object's own age, so that other objects make no difference to it.
        lesson = Lesson(np.random.default_rng(self._age).permutation(cells)[:most], self.background.weights)
        self.background.observe(sight.windows.flatten(0, 1)[torch.from_numpy(lesson.cells)])
        return lesson
