"""An object's box through time. Its pixels' motion predicts the box, and the detectors correct it."""

import numpy as np

from tracker.box import Box, Picture
from tracker.exemplar.crops import Vector
from tracker.exemplar.flow import Motion, Patch
from tracker.exemplar.locating import Finding
from tracker.exemplar.settings import ExemplarSettings

# How far a finding corrects the predicted centre and size: when the pixels moved in disorder, and as one.
_CENTRE_RATES = (1.0, 0.5)
_SIZE_RATES = (0.42, 0.25)
# The size that is searched with lags, lest it run away. The size that is reported makes up this much of that.
_CATCH_UP = 0.5
# Under this quality, the refiner's sizes count less and less.
_GOOD_QUALITY = 0.65
# With less agreement than this, the pixels say nothing about growth.
_AGREEMENT_TO_GROW = 0.55
# With less than this, what moved may be the background or something in front, so its shift counts less.
_AGREEMENT_TO_FOLLOW = 0.85
_MOMENTUM = 0.7
# With less of its box than this on the picture, an object may be on its way out.
_INSIDE = 0.8
# A box shrinks no further, as so few pixels look like any others.
_SMALLEST = 10


class Course:
    def __init__(self, picture: Picture, centre: Vector, size: Vector, settings: ExemplarSettings) -> None:
        self.centre, self.size = centre, size
        self.extent = np.array(picture.shape[1::-1], float)
        # How rigidly the box's pixels moved to this frame, from 0 to 1.
        self.agreement = 0.0
        self._moves, self._resizes = settings.motion, settings.refine
        self._size_limits = np.minimum(size, _SMALLEST), np.maximum(size, self.extent * 1.1)
        self._velocity, self._shift = np.zeros(2), np.zeros(2)
        self._lag = np.ones(2)
        self._predicted = centre, size
        self._patch = Patch(picture, centre, size) if self._moves else None

    @property
    def box(self) -> Box:
        return Box.around(*self.centre.tolist(), *(self.size * self._lag**_CATCH_UP).tolist())

    @property
    def sticks_out(self) -> bool:
        return self.box.share_inside(*self.extent.tolist()) < _INSIDE

    def predict(self, picture: Picture, tracked: bool) -> tuple[Vector, Vector]:
        """The centre and size to expect on this picture."""
        expected = _MOMENTUM * self._moves * self._velocity
        motion = (
            self._patch.motion(picture, expected) if self._patch and tracked else Motion(expected, 1.0, 0.0)
        )
        self.agreement = motion.agreement
        grows = self._resizes and motion.agreement > _AGREEMENT_TO_GROW
        size = self.size * min(max(motion.growth, 0.9), 1.1) if grows else self.size
        self._shift = motion.shift
        shift = expected + (motion.shift - expected) * min(motion.agreement / _AGREEMENT_TO_FOLLOW, 1) ** 2
        self._predicted = (self.centre + shift).clip(0, self.extent), size
        return self._predicted

    def coast(self, picture: Picture) -> None:
        self._move(picture, self.centre + self._shift, self._predicted[1])

    def correct(self, picture: Picture, finding: Finding, clarity: float, interrupted: bool) -> None:
        """With less than the usual `clarity` the object may be half hidden, so its size counts less."""
        centre, size = self._predicted
        # Rigid motion is worth nothing if the object turns out to be elsewhere.
        rigid = self.agreement * (np.abs((finding.centre - centre) / size).max() < 0.25)
        centre_rate, size_rate = (
            loose + rigid * (tight - loose) for loose, tight in (_CENTRE_RATES, _SIZE_RATES)
        )
        size_rate *= min(clarity, finding.quality / _GOOD_QUALITY, 1) ** 2
        velocity = self._velocity
        self._move(
            picture,
            centre + centre_rate * (finding.centre - centre),
            size * (finding.size / size) ** size_rate,
        )
        self._lag = finding.size.clip(*self._size_limits) / self.size
        if interrupted:
            self._velocity = velocity

    def jump(self, picture: Picture, finding: Finding) -> None:
        self._move(picture, finding.centre, np.sqrt(finding.size * finding.response.sight.region.size))
        self._velocity, self._lag = np.zeros(2), np.ones(2)

    def glimpse(self, finding: Finding) -> None:
        self.centre = finding.centre.clip(0, self.extent)

    def drift(self, lost: bool) -> None:
        """Carry on unseen, more and more slowly."""
        self._velocity = self._velocity * (0 if lost else 0.9)
        self.centre = (self.centre + self._moves * self._velocity).clip(0, self.extent)

    def _move(self, picture: Picture, centre: Vector, size: Vector) -> None:
        centre = centre.clip(0, self.extent)
        self._velocity = (self._velocity + centre - self.centre) / 2
        self.centre, self.size = centre, size.clip(*self._size_limits)
        if self._moves:
            self._patch = Patch(picture, self.centre, self.size)
