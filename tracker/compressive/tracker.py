"""The paper's algorithm: search, sample, update."""

import numpy as np

from tracker.base import EachAlone, Status, Step, Tracker
from tracker.box import Box, Picture
from tracker.compressive.bayes import Gaussians, fitted, log_ratios, updated
from tracker.compressive.measurements import Integers, Projection, cut, integral_image, random_matrix
from tracker.compressive.search import Scan, ring, score_map, search
from tracker.compressive.settings import CompressiveSettings
from tracker.progress import Progress
from tracker.registry import TrackerChoice
from tracker.snapshot import Floats, Maps, Measurements, Part, Snapshot, Stages

NEGATIVE_REACH = 1.5


class CompressiveFollower:
    """One object, in a box of fixed size that moves by whole pixels."""

    def __init__(self, settings: CompressiveSettings, seed: int, picture: Picture, box: Box) -> None:
        self._settings = settings
        self._random = np.random.default_rng(seed)
        self._width, self._height = max(round(box.w), 1), max(round(box.h), 1)
        self._reach = settings.radius + settings.fine_radius
        # One region serves the search and the samples around any result of it.
        self._margin = self._reach + int(NEGATIVE_REACH * settings.radius) + 1
        self._matrix = random_matrix(self._random, settings.features, self._width, self._height)
        self._projection = Projection(self._matrix)
        self._step = Step(box, 1.0, Status.TRACKED)
        self._scans: list[Scan] = []
        self._look_at(picture, 0)
        self._positive, self._negative = self._sample(np.zeros(2, int))

    def advance(self, picture: Picture, frame: int) -> Step:
        self._look_at(picture, frame)
        self._scans = search(self._scores, self._settings)
        move = self._scans[-1].best
        positive, negative = self._sample(move)
        votes = log_ratios(self._values, self._positive, self._negative)
        box = self._last._replace(x=self._last.x + int(move[0]), y=self._last.y + int(move[1]))
        self._step = Step(
            box, float((votes > 0).mean()), Status.TRACKED if votes.sum() > 0 else Status.UNCERTAIN
        )
        self._positive = updated(self._positive, positive, self._settings.memory)
        self._negative = updated(self._negative, negative, self._settings.memory)
        return self._step

    def _look_at(self, picture: Picture, frame: int) -> None:
        self._frame, self._last, self._bounds = frame, self._step.box, np.array(picture.shape[1::-1])
        self._corner = np.array([round(self._last.x), round(self._last.y)]) - self._margin
        left, top = self._corner.tolist()
        self._region = cut(
            picture, left, top, self._width + 2 * self._margin, self._height + 2 * self._margin
        )
        self._integral = integral_image(self._region)

    def _measure(self, moves: Integers, step: int) -> Floats:
        return self._projection.on_lattice(self._integral, moves + self._margin, step)

    def _scores(self, moves: Integers, step: int) -> Floats:
        """H(v) of each move; minus infinity for one that takes the centre further off the picture."""
        scores = log_ratios(self._measure(moves, step), self._positive, self._negative).sum(1)
        centre = np.array(self._last.centre)
        outside = (moves < np.minimum(-centre, 0)) | (moves > np.maximum(self._bounds - centre, 0))
        scores[outside.any(1)] = -np.inf
        return scores

    def _sample(self, move: Integers) -> tuple[Gaussians, Gaussians]:
        """Step 3: the positives near the result and the negatives around them, as Gaussians."""
        settings = self._settings
        near, far = (
            ring(settings.positive_radius),
            ring(NEGATIVE_REACH * settings.radius, settings.negative_radius),
        )
        self._negatives = move + far[self._random.choice(len(far), settings.negatives, replace=False)]
        positives = self._measure(move + near, 1)
        self._values = positives[0].copy()
        return fitted(positives), fitted(
            self._projection.scattered(self._integral, self._negatives + self._margin)
        )

    def snapshot(self, parts: Part) -> Snapshot:
        step = self._step
        return Snapshot(
            self._frame,
            step.box,
            step.confidence,
            step.status,
            maps=self._maps() if Part.MAPS in parts and self._scans else None,
            stages=self._stages() if Part.STAGES in parts else None,
            measurements=self._measurements() if Part.MEASUREMENTS in parts else None,
        )

    def _maps(self) -> Maps:
        side = 2 * self._reach + 1
        return Maps(Box.around(*self._last.centre, side, side), score_map(self._scans, self._reach))

    def _stages(self) -> Stages:
        reach, inset = self._reach, self._margin - self._reach
        axis = np.arange(-reach, reach + 1, self._settings.coarse_step)
        values = self._measure(
            np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2), self._settings.coarse_step
        )
        left, top = (self._corner + inset).tolist()
        return Stages(
            search_region=Box(left, top, self._width + 2 * reach, self._height + 2 * reach),
            search_picture=self._region[inset:-inset, inset:-inset].copy(),
            features=(("Measurements", values.T.reshape(-1, len(axis), len(axis))),),
            peak=self._step.box.centre,
            negatives=(np.pad(self._negatives, ((0, 0), (0, 2))) + self._last).astype(np.float32),
            learned=self._settings.memory < 1,
            weights_before=np.empty(0, np.float32),
        )

    def _measurements(self) -> Measurements:
        left, top = np.round(np.subtract(self._step.box, self._last)[:2]).astype(int) + self._margin
        return Measurements(
            rectangles=self._matrix.rectangles.astype(np.float32),
            features=self._matrix.features.astype(np.int32),
            weights=self._matrix.weights,
            positive=np.column_stack(self._positive),
            negative=np.column_stack(self._negative),
            values=self._values,
            patch=self._region[top : top + self._height, left : left + self._width].copy(),
        )


def build(settings: CompressiveSettings, choice: TrackerChoice, progress: Progress) -> Tracker:
    return EachAlone(lambda picture, box: CompressiveFollower(settings, choice.seed, picture, box))
