"""One followed object: where it is, and what has been learned of it."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracker.base import Status, Step
from tracker.box import Box, Picture
from tracker.exemplar.background import Background
from tracker.exemplar.belief import Belief
from tracker.exemplar.course import Course
from tracker.exemplar.crops import Region, Vector, thumbnail
from tracker.exemplar.cuts import CutDetector
from tracker.exemplar.locating import K, Finding, locate, refiner_bias
from tracker.exemplar.looking import Eyes, Keepsake, Response, Search, Sight
from tracker.exemplar.models import Exemplar, ObjectModel
from tracker.exemplar.recovery import Alibi, has_its_colours, outshines
from tracker.exemplar.regions import near_region, ring, searched, wide_region
from tracker.exemplar.settings import ExemplarSettings

_FIRST_NEGATIVES = 400
_MOST_VIEWS = 2
_FRAMES_BETWEEN_WIDE_LOOKS = 4
# A finding with this share of the usual strength shows the object clearly.
_CLEAR = 0.8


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
        self._alibi = Alibi(picture, self.course.box)
        self.frame, self.step = frame, Step(self.course.box, 1.0, Status.TRACKED)
        self.finding: Finding | None = None
        self._age = self._detected_at = self._learned_at = self._refreshed_at = 0

        self.lesson: Lesson | None = self._observe(sight, _FIRST_NEGATIVES)
        background.refresh()
        keepsake = eyes.keepsake(sight)
        self.model = ObjectModel(
            Exemplar(frame, 0, keepsake.window, thumbnail(picture, self.course.box)), background, settings
        )
        self._views = [] if keepsake.view is None else [keepsake.view]
        self._bias = np.zeros((2, 2))
        if self._views:
            self._bias = K["cal"] * refiner_bias(eyes.respond([sight], [self._search(sight.region)])[0])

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
        tracked = self.belief.status is Status.TRACKED
        centre, size = self.course.predict(picture, tracked)
        if (
            tracked
            and self.finding
            and self._age - self._detected_at <= self.settings.coast
            and self.course.is_steady
            and self.belief.relative(self.finding) > K["coastrel"]
        ):
            self.course.coast(picture)
            self.step = Step(self.course.box, self.step.confidence, Status.TRACKED)
            return None
        return self._search(near_region(centre, size, self._eyes.extractor.geometry, self.settings))

    def locate_near(self, response: Response) -> Finding:
        region = response.sight.region
        offsets = (((region.centres - region.centre) / region.size) ** 2).sum(-1)
        prior = np.exp(-offsets / (2 * K["prior"] ** 2)) if self.settings.motion else 1.0
        return locate(response, searched(region, self.settings), prior, self.settings.subcell, self._bias)

    def look_further(self, picture: Picture, near: Finding) -> tuple[Finding, bool]:
        """The best finding on this frame, searching wider if need be, and whether it is the object."""
        belief, course = self.belief, self.course
        if belief.status is not Status.LOST:
            if belief.trusts(near):
                return near, True
        elif self._is_the_object(picture, near):
            return near, True
        # While something like the object is still in sight, an occasional wide look is enough.
        if self.settings.recover and (belief.unseen or belief.unsure % _FRAMES_BETWEEN_WIDE_LOOKS == 0):
            turn = belief.unseen if belief.status is Status.LOST else 0
            response = self._look_wide(picture, course.centre, turn)
            if self._is_the_object(picture, far := self._locate_anywhere(response, True)):
                return far, True
        return near, False

    def _is_the_object(self, picture: Picture, candidate: Finding) -> bool:
        if not (self.belief.recognises(candidate) and has_its_colours(candidate, picture)):
            return False
        before = self._look_wide(self._alibi.picture, candidate.centre, 0)
        return outshines(candidate, self._locate_anywhere(before, self._alibi.others(before)))

    def _look_wide(self, picture: Picture, centre: Vector, turn: int) -> Response:
        region = wide_region(centre, self.course.size, self._eyes.extractor.geometry, self.course.extent, turn)
        return self._eyes.search(picture, {0: self._search(region)})[0]

    def _locate_anywhere(self, response: Response, allowed: NDArray[np.bool_] | bool) -> Finding:
        return locate(response, allowed, 1.0, self.settings.subcell, self._bias)

    def settle(self, picture: Picture, finding: Finding, trusted: bool) -> None:
        """End a frame with its finding, and learn from that if it can be trusted."""
        belief, interrupted = self.belief, self.belief.unseen > 0 or self._cut
        self.finding, self._detected_at = finding, self._age
        clarity = belief.relative(finding)
        belief.update(finding, trusted)
        if belief.status is Status.TRACKED:
            self.course.correct(picture, finding, clarity, interrupted)
            if self.settings.cautious and clarity > _CLEAR:
                self._alibi.renew(picture, self.course.box, self._age)
        elif belief.unseen:
            self.course.drift(belief.status is Status.LOST)
        else:
            self.course.glimpse(finding)
        self.step = Step(self.course.box, belief.confidence(finding), belief.status, self._cut)
        if belief.status is Status.TRACKED and self._age - self._learned_at >= self.settings.learn_every:
            self._learn(picture, finding.response.sight)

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
        self.model.add_short_term(Exemplar(self.frame, self._age, sight.windows[cell].clone(), thumbnail(picture, box), offset))

    def _observe(self, sight: Sight, most: int) -> Lesson:
        cells = np.flatnonzero(ring(sight.region, self.course.centre, self.settings))
        # Seeded by this object's own age, so that other objects make no difference to it.
        lesson = Lesson(np.random.default_rng(self._age).permutation(cells)[:most], self.background.weights)
        self.background.observe(sight.windows.flatten(0, 1)[torch.from_numpy(lesson.cells)])
        return lesson
