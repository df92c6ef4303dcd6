"""The one exemplar tracker. Its settings make it ECT, ELDA or anything between."""

from copy import deepcopy

import numpy as np

from tracker.base import Step, Tracker
from tracker.box import Box, Picture
from tracker.exemplar.background import Background, Gaussians
from tracker.exemplar.crops import Region
from tracker.exemplar.device import computing, device_name
from tracker.exemplar.fitting import fit_mixture, with_components
from tracker.exemplar.looking import Eyes, Sight
from tracker.exemplar.settings import ExemplarSettings
from tracker.exemplar.snapshots import take_snapshot
from tracker.exemplar.target import Target, search_region
from tracker.snapshot import Part, Snapshot


class ExemplarTracker(Tracker):
    def __init__(self, eyes: Eyes, mixture: Gaussians | None, settings: ExemplarSettings) -> None:
        self.device_name = device_name(eyes.extractor.device)
        self._eyes, self._settings = eyes, settings
        self._offline = mixture and self._background(with_components(mixture, settings.components), settings.offline_count)
        self._targets: dict[int, Target] = {}
        self._picture: Picture | None = None

    @computing()
    def add(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        sight = self._sight_of(picture, box)
        self._targets[key] = Target(picture, sight, frame, self._first_background(sight), self._eyes, self._settings)

    @computing()
    def remember(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        self._targets[key].remember(picture, self._sight_of(picture, box), box, frame)

    def remove(self, key: int) -> None:
        del self._targets[key]

    @computing()
    def advance(self, picture: Picture, frame: int) -> dict[int, Step]:
        self._picture, targets = picture, self._targets
        responses = self._eyes.search(picture, {key: target.near_search() for key, target in targets.items()})
        findings = {key: targets[key].locate_near(response) for key, response in responses.items()}
        missing = [key for key in findings if self._settings.recover and not targets[key].believes(findings[key])]
        jumped = set()
        for key, response in self._eyes.search(picture, {key: targets[key].wide_search() for key in missing}).items():
            if targets[key].recognises(far := targets[key].locate_far(response)):
                findings[key] = far
                jumped.add(key)
        for key, finding in findings.items():
            targets[key].settle(picture, finding, frame, key in jumped)
        return {key: target.step for key, target in targets.items()}

    @computing()
    def snapshot(self, key: int = 0, parts: Part = Part.ALL) -> Snapshot:
        return take_snapshot(self._targets[key], self._picture, self._eyes, parts)

    def _sight_of(self, picture: Picture, box: Box) -> Sight:
        geometry = self._eyes.extractor.geometry
        region: Region = search_region(np.array(box.centre), np.array(box[2:], float), geometry, self._settings)
        return self._eyes.see(picture, region)

    def _first_background(self, sight: Sight) -> Background:
        if self._offline:
            return deepcopy(self._offline)
        windows = sight.windows.flatten(0, 1)
        return self._background(fit_mixture(windows, self._settings.components, seed=0, rounds=3), len(windows))

    def _background(self, mixture: Gaussians, count: int) -> Background:
        variance = float(mixture.merged().covariance.diagonal().mean())
        return Background(mixture, count, self._settings.alpha, self._settings.ridge * max(variance, 1e-4))
