"""Things with depth for the training scenes: jointed figures and blocky vehicles, which turn and move."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Of the pictures that cover the parts.
SKIN = 16
_ROUND = np.clip(6 * (1 - (np.abs(np.mgrid[-1 : 1 : SKIN * 1j, -1 : 1 : SKIN * 1j]) ** 3).sum(0)), 0, 1)
_UP, _DOWN, _AHEAD = np.array([(0, -1, 0), (0, 1, 0), (1, 0, 0)], float)


@dataclass(frozen=True)
class Facet:
    """A parallelogram in space: its corner and its two sides, 3 x 3, and the RGBA picture on it."""

    frame: NDArray
    skin: Floats


@dataclass(frozen=True)
class Bone:
    """It starts at its parent's end, moved sideways by `aside`, and swings about its direction at rest."""

    parent: int | None
    aside: float
    rest: NDArray
    width: float
    swing: float
    skin: Floats


class Solid:
    """A person, an animal or a vehicle. x is ahead, y down and z sideways."""

    def __init__(self, random: np.random.Generator, skin: Callable[[], Floats]) -> None:
        self._random, self._skin = random, skin
        self._yaw, self._pitch = random.uniform(0, 2 * np.pi), random.uniform(0, 1) ** 2
        self._bones: list[Bone] = []
        self._faces: list[Facet] = []
        (self._person, self._person, self._animal, self._vehicle, self._vehicle)[random.integers(5)]()

    def drawn(self, pose: NDArray, side: int) -> Floats:
        """RGBA, `side` pixels square. `pose` is 24 numbers of about 1, then 3 for each of 12 bones."""
        turn = np.eye(3)
        for axis, angle in (
            (1, self._yaw + 0.45 * pose[1]),
            (0, self._pitch + 0.1 * pose[2]),
            (2, 0.13 * pose[0]),
        ):
            turn = cv2.Rodrigues(np.eye(3)[axis] * angle)[0] @ turn
        facets = self._limbs(pose[24:].reshape(-1, 3), turn) + self._seen_faces(turn)
        frames = np.array([facet.frame for facet in facets])
        corners = (np.array([(1, 0, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)]) @ frames).reshape(-1, 3)[:, :2]
        frames[:, 0, :2] -= (corners.min(0) + corners.max(0)) / 2
        frames *= 0.8 * side / np.ptp(corners, axis=0).max()
        canvas = np.zeros((side, side, 4), np.float32)
        for index in np.argsort(-(frames[:, :, 2] @ (1, 0.5, 0.5))):
            corner, across, down = frames[index, :, :2]
            matrix = np.column_stack([across / (SKIN - 1), down / (SKIN - 1), corner + side / 2])
            part = cv2.warpAffine(facets[index].skin, matrix, (side, side))
            cv2.copyTo(part, (part[..., 3] > 0.75).view(np.uint8), canvas)
        covered = canvas[..., 3] > 0
        # Black round the outline would give a pasted object away.
        canvas[~covered], canvas[..., 3] = canvas[covered].mean(0), covered
        return canvas

    def _limbs(self, swings: NDArray, turn: NDArray) -> list[Facet]:
        """A limb is round, so it always faces the camera."""
        ends: list[NDArray] = []
        facets = []
        for bone, swing in zip(self._bones, swings, strict=False):
            start = (np.zeros(3) if bone.parent is None else ends[bone.parent]) + (0, 0, bone.aside)
            along = cv2.Rodrigues(bone.swing * swing * (0.4, 0.3, 1))[0] @ bone.rest
            ends.append(start + along)
            start, along = turn @ start, turn @ along
            past = along * (1, 1, 0) / (np.hypot(*along[:2]) + 1e-6) * bone.width
            across = np.array([past[1], -past[0], 0])
            frame = np.array([start - past * 0.4 - across / 2, across, along + past * 0.8])
            facets.append(Facet(frame, bone.skin))
        return facets

    def _seen_faces(self, turn: NDArray) -> list[Facet]:
        turned = (Facet(face.frame @ turn.T, face.skin) for face in self._faces)
        return [face for face in turned if np.linalg.det(face.frame[1:, :2]) > 1e-3]

    def _add(
        self, parent: int | None, aside: float, rest: NDArray, width: float, swing: float, skin: Floats
    ) -> int:
        rounded = np.dstack([skin[..., :3] * (0.6 + 0.4 * _ROUND[..., None]), _ROUND]).astype(np.float32)
        self._bones.append(Bone(parent, aside, rest, width * self._random.uniform(0.85, 1.2), swing, rounded))
        return len(self._bones) - 1

    def _pair(
        self, parent: int | None, aside: float, length: float, width: float, swing: float, skins: tuple
    ) -> None:
        for side in (-aside, aside):
            upper = self._add(parent, side, _DOWN * length, width, swing, skins[0])
            self._add(upper, 0, _DOWN * length, width * 0.75, swing, skins[1])

    def _person(self) -> None:
        shirt, trousers, flesh, lively = (
            self._skin(),
            self._skin(),
            self._skin(),
            self._random.uniform(0.1, 0.7),
        )
        neck = self._add(None, 0, _UP * 0.45, 0.33, lively / 3, shirt)
        self._add(neck, 0, _UP * 0.26, 0.19, 0.1, flesh)
        self._pair(neck, 0.2, 0.27, 0.12, lively, (shirt, (shirt, flesh)[self._random.integers(2)]))
        self._pair(
            None, 0.09, 0.43, 0.18, lively / 1.5, (trousers, (trousers, flesh)[self._random.integers(2)])
        )

    def _animal(self) -> None:
        coat, leg = self._skin(), self._random.uniform(0.15, 0.4)
        shoulders = self._add(None, 0, _AHEAD * 0.8, 0.42, 0.15, coat)
        neck = self._add(shoulders, 0, (_AHEAD + _UP) * self._random.uniform(0.1, 0.35), 0.22, 0.4, coat)
        self._add(neck, 0, _AHEAD * 0.2, 0.2, 0.4, self._skin())
        for parent in (None, shoulders):
            self._pair(parent, 0.12, leg, 0.13, 0.35, (coat, coat))

    def _vehicle(self) -> None:
        paint, uniform = self._skin(), self._random.uniform
        size = np.array([1, uniform(0.15, 0.4), uniform(0.3, 0.5)])
        self._block(np.zeros(3), size, paint)
        cabin = size * (uniform(0.25, 0.7), uniform(0.5, 1), 0.9)
        self._block(np.array([uniform(0, 1 - cabin[0]), -cabin[1], 0.02]), cabin, paint)
        tyre = np.dstack([self._skin()[..., :3] * 0.25, _ROUND]).astype(np.float32)
        for ahead in (0.1, 0.7):
            for aside, across in ((-0.01, 0.2), (size[2] + 0.01, -0.2)):
                corner = ahead + max(-across, 0), size[1] - 0.1, aside
                self._faces.append(Facet(np.array([corner, (across, 0, 0), (0, 0.2, 0)]), tyre))

    def _block(self, corner: NDArray, size: NDArray, paint: Floats) -> None:
        sides = np.diag(size)
        for axis in range(3):
            first, second = sides[axis - 2], sides[axis - 1]
            for frame in ((corner, first, second), (corner + sides[axis], second, first)):
                skin = paint + self._random.uniform(0, 0.7) * (self._skin() - paint)
                skin[..., :3] *= self._random.uniform(0.5, 1.15)
                self._faces.append(Facet(np.array(frame), skin))
