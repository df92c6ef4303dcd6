"""An object's box through time. Its pixels' motion predicts the box, and the detectors correct it."""

import numpy as np

from tracker.box import Box, Picture
from tracker.exemplar.crops import Vector
from tracker.exemplar.flow import Motion, Patch
from tracker.exemplar.locating import K, Finding
from tracker.exemplar.settings import ExemplarSettings

K.update(
    size_rate=0.3,
    vel=0.7,
    vrate=0.5,
    cal=1.0,
    flow=1,
    rigid_rate=0.1,
    pos_rate=0.5,
    clar=2,
    steady=0.8,
    coastrel=0.8,
    asp=1.0,
    pull=0.0, q=0.65, grow=0.55,
)

_SMALLEST = 4


class Course:
    def __init__(self, picture: Picture, centre: Vector, size: Vector, settings: ExemplarSettings) -> None:
        self.centre, self.size = centre, size
        self.extent = np.array(picture.shape[1::-1], float)
        self._moves, self._resizes = settings.motion, settings.refine and settings.features == "resnet18"
        self._size_limits = np.minimum(size, _SMALLEST), np.maximum(size, self.extent * 1.1)
        self._first_aspect = np.log(size[0] / size[1])
        self._velocity = np.zeros(2)
        self._motion = Motion(np.zeros(2), 1.0, 0.0)
        self._predicted = centre, size
        self._patch = Patch(picture, centre, size) if self._moves else None

    @property
    def box(self) -> Box:
        return Box.around(*self.centre.tolist(), *self.size.tolist())

    @property
    def agreement(self) -> float:
        """How rigidly the box's pixels moved to this frame, from 0 to 1."""
        return self._motion.agreement

    def predict(self, picture: Picture, tracked: bool) -> tuple[Vector, Vector]:
        """The centre and size to expect on this picture."""
        expected = K["vel"] * self._moves * self._velocity
        self._motion = (
            self._patch.motion(picture, expected)
            if self._patch and tracked and K["flow"]
            else Motion(expected, 1.0, 0.0)
        )
        growth = (
            np.clip(self._motion.growth, 0.9, 1.1) if self._resizes and self._motion.agreement > K['grow'] else 1
        )
        self._predicted = (self.centre + self._motion.shift).clip(0, self.extent), self.size * growth
        return self._predicted

    def coast(self, picture: Picture) -> None:
        self._move(picture, *self._predicted)

    def correct(self, picture: Picture, finding: Finding, clarity: float, interrupted: bool) -> None:
        """`clarity` is the finding's strength over the usual one. A half-hidden object must not shrink the box."""
        centre, size = self._predicted
        # The more rigidly the pixels moved, the more the prediction is worth, unless the object is elsewhere.
        rigid = self._motion.agreement * (np.abs((finding.centre - centre) / size).max() < 0.25)
        rate = (K["size_rate"] + rigid * (K["rigid_rate"] - K["size_rate"])) * min(clarity, finding.quality / K["q"], 1) ** K["clar"]
        change = np.log(finding.size / size)
        change = (
            change.mean()
            + K["asp"] * (change - change.mean())
            + K["pull"]
            * (self._first_aspect - np.log(size[0] / size[1]))
            * np.array([0.5, -0.5])
            * self._resizes
        )
        size = size * np.exp(change * rate)
        velocity = self._velocity
        self._move(picture, finding.centre + rigid * (1 - K["pos_rate"]) * (centre - finding.centre), size)
        if interrupted:
            self._velocity = velocity

    def jump(self, picture: Picture, finding: Finding) -> None:
        self._move(picture, finding.centre, np.sqrt(finding.size * finding.response.sight.region.size))
        self._velocity = np.zeros(2)

    def glimpse(self, finding: Finding) -> None:
        self.centre = finding.centre.clip(0, self.extent)

    def drift(self, lost: bool) -> None:
        """Carry on unseen, more and more slowly."""
        self._velocity = self._velocity * (0 if lost else 0.9)
        self.centre = (self.centre + self._moves * self._velocity).clip(0, self.extent)

    def _move(self, picture: Picture, centre: Vector, size: Vector) -> None:
        centre = centre.clip(0, self.extent)
        self._velocity = self._velocity + K["vrate"] * (centre - self.centre - self._velocity)
        self.centre, self.size = centre, size.clip(*self._size_limits)
        if self._moves:
            self._patch = Patch(picture, self.centre, self.size)
