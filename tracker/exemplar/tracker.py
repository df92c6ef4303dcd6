"""The one exemplar tracker. Its settings make it ECT, ELDA or anything between."""

from copy import deepcopy

import numpy as np

from tracker.base import Step, Tracker
from tracker.box import Box, Picture
from tracker.exemplar.background import Background, Gaussians
from tracker.exemplar.crops import Region, thumbnail
from tracker.exemplar.device import computing, device_name
from tracker.exemplar.fitting import fit_mixture, with_components
from tracker.exemplar.looking import Eyes, Keepsake, Sight
from tracker.exemplar.regions import near_region
from tracker.exemplar.settings import ExemplarSettings
from tracker.exemplar.snapshots import take_snapshot
from tracker.exemplar.target import Target
from tracker.snapshot import Part, Snapshot

_KEEPSAKES = 128


class ExemplarTracker(Tracker):
    remembers = True

    def __init__(self, eyes: Eyes, mixture: Gaussians | None, settings: ExemplarSettings) -> None:
        self.device_name = device_name(eyes.extractor.device)
        self._eyes, self._settings = eyes, settings
        self._offline = mixture and self._background(
            with_components(mixture, settings.components), settings.offline_count
        )
        self._targets: dict[int, Target] = {}
        self._picture: Picture | None = None
        self._keepsakes: dict[bytes, Keepsake] = {}

    @computing()
    def add(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        region = self._region_of(box)
        sight = self._eyes.see([region], [region.crop(picture)])[0]
        self._targets[key] = Target(
            picture, sight, frame, self._first_background(sight), self._eyes, self._settings
        )

    @computing()
    def remember(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        region = self._region_of(box)
        self._targets[key].remember(
            self._keepsake(region, region.crop(picture)), thumbnail(picture, box), frame
        )

    def remove(self, key: int) -> None:
        del self._targets[key]

    @computing()
    def advance(self, picture: Picture, frame: int) -> dict[int, Step]:
        self._picture, targets = picture, self._targets
        near = {key: search for key, target in targets.items() if (search := target.begin(picture, frame))}
        for key, response in self._eyes.search(picture, near).items():
            targets[key].finish(picture, response)
        return {key: target.step for key, target in targets.items()}

    @computing()
    def snapshot(self, key: int = 0, parts: Part = Part.ALL) -> Snapshot:
        return take_snapshot(self._targets[key], self._picture, self._eyes, parts)

    def has_snapshot_at_hand(self, key: int) -> bool:
        return not self._targets[key].coasted

    def _region_of(self, box: Box) -> Region:
        return near_region(
            np.array(box.centre), np.array(box[2:], float), self._eyes.extractor.geometry, self._settings
        )

    def _keepsake(self, region: Region, crop: Picture) -> Keepsake:
        """Every pass over a track is shown the same few keyframes."""
        key = crop.tobytes()
        if key not in self._keepsakes:
            self._keepsakes[key] = self._eyes.keepsake(self._eyes.see([region], [crop])[0])
        if len(self._keepsakes) > _KEEPSAKES:
            del self._keepsakes[next(iter(self._keepsakes))]
        return self._keepsakes[key]

    def _first_background(self, sight: Sight) -> Background:
        if self._offline:
            return deepcopy(self._offline)
        windows = sight.windows.flatten(0, 1)
        return self._background(
            fit_mixture(windows, self._settings.components, seed=0, rounds=3), len(windows)
        )

    def _background(self, mixture: Gaussians, count: int) -> Background:
        variance = float(mixture.merged().covariance.diagonal().mean())
        return Background(mixture, count, self._settings.alpha, self._settings.ridge * max(variance, 1e-4))
