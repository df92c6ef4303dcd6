"""Training scenes: a cut-out or a solid that moves, bends and changes over a photograph, among clutter."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.box import Picture
from tracker.refiner.solids import SKIN, Floats, Solid

CROP = 104
BOX = 40
VIEWS = 5
# The side of the canvas that the object is posed on, which it fills to about two thirds.
_CANVAS = 96
_GRID = np.stack(np.meshgrid(*[np.linspace(-1.5, 1.5, _CANVAS, dtype=np.float32)] * 2), -1)


@dataclass(frozen=True)
class Scene:
    """Successive views, each stretched as the tracker would: the box is near `BOX` pixels square."""

    crops: Picture
    # Left, top, right and bottom of the box in each view, and how much of the object shows.
    edges: Floats
    visible: Floats


class SceneMaker:
    def __init__(self, photos: list[Picture], cut_outs: list[Picture], seed: int) -> None:
        """`cut_outs` are RGBA, about `_CANVAS` pixels long."""
        self._photos, self._cut_outs = photos, cut_outs
        self._random = np.random.default_rng(seed)

    def scene(self) -> Scene:
        random = self._random
        is_part = self._chance(0.22)
        solid = Solid(random, self._skin) if not is_part and self._chance(0.4) else None
        backdrop = self._backdrop()
        body = self._sprite(backdrop)
        limbs = (
            []
            if is_part or solid or self._chance(0.75)
            else [self._limb(body) for _ in range(random.integers(2, 6))]
        )
        marked = self._part_of(body) if is_part else None
        slimness = np.exp(random.normal(0, 0.3)) * (0.55 if limbs else 1)
        others = [
            self._twin(body, solid, slimness) if self._chance(0.55) else self._sprite(backdrop)
            for _ in range(random.integers(0, 4))
        ]
        places = random.uniform(-1.2, 1.2, (len(others), 2))
        margins = random.normal(0, 0.06, 4) * self._chance(0.5)
        pace = random.uniform(0.2, 1.3) * (0.6 if is_part else 1)
        pose = random.normal(0, 1, (3 + len(limbs), 24))
        pose[0, 0] *= 4 * self._chance(0.3)
        tumble = 6 * self._chance(0.14)
        place, detail, grey = (
            random.uniform(0.35, 0.65, 2),
            np.exp(random.uniform(-1.45, 1.5)),
            self._chance(0.15),
        )
        views = []
        for _ in range(VIEWS):
            pose = pose * 0.9 + random.normal(0, pace, pose.shape) * random.uniform(0.3, 1.2)
            pose[0, 0] += tumble * random.normal()
            place = (place + random.normal(0, 0.11 * pace, 2)).clip(0.25, 0.75)
            places = 0.8 * places + random.normal(0, 0.45, places.shape)
            if self._chance(0.35 * pace):
                backdrop = self._backdrop()
            if not is_part and self._chance(0.12 * pace):
                body = np.ascontiguousarray(body[:, ::-1])
            if solid:
                posed = solid.drawn(pose.ravel()[:60], _CANVAS)
                edges = _edges(posed[..., 3])
            else:
                posed, edges = self._posed(body, limbs, marked, pose, slimness)
            edges += margins * np.tile(edges[2:] - edges[:2], 2)
            crop, edges, visible = self._view(posed, edges, backdrop, place, others, places)
            views.append((self._filmed(crop, detail, grey), edges, visible))
        crops, all_edges, shown = zip(*views, strict=True)
        return Scene(np.stack(crops), np.array(all_edges, np.float32), np.array(shown, np.float32))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _texture(self, side: int) -> Floats:
        photo = self._photos[self._random.integers(len(self._photos))]
        length = int(min(photo.shape[:2]) * self._random.uniform(0.25, 1))
        top, left = (self._random.integers(size - length + 1) for size in photo.shape[:2])
        piece = cv2.resize(photo[top : top + length, left : left + length], (side, side))
        return np.ascontiguousarray(np.rot90(piece, int(self._random.integers(4))), np.float32)

    def _skin(self) -> Floats:
        """An opaque covering for a part of a solid, from plain to patterned."""
        sprite = self._cut_outs[self._random.integers(len(self._cut_outs))]
        pattern = cv2.resize(sprite[..., :3], (2 * SKIN, 2 * SKIN))[SKIN // 2 :, SKIN // 2 :][:SKIN, :SKIN]
        plain = self._random.uniform(10, 230) + self._random.normal(0, 30 * self._random.random(), 3)
        colours = plain + self._random.random() * (pattern - plain)
        return np.dstack([colours, np.ones((SKIN, SKIN))]).astype(np.float32)

    def _backdrop(self) -> Floats:
        backdrop = self._texture(256)
        backdrop = self._recoloured(backdrop, 1)
        for _ in range(self._random.integers(0, 10)):
            side = int(self._random.uniform(20, 140))
            top, left = self._random.integers(0, 256 - side, 2)
            thing = cv2.resize(self._sprite(backdrop), (side, side))
            _paste(backdrop[top : top + side, left : left + side], thing)
        for _ in range(self._random.integers(-6, 8)):
            start, end = self._random.integers(-60, 316, (2, 2)).tolist()
            cv2.line(
                backdrop,
                start,
                end,
                self._random.normal(self._random.uniform(20, 235), 20, 3).tolist(),
                int(self._random.integers(1, 7)),
            )
        return backdrop

    def _sprite(self, backdrop: Floats) -> Floats:
        """RGBA, with alpha from 0 to 1. Some are hard to tell from the backdrop."""
        sprite = self._cut_outs[self._random.integers(len(self._cut_outs))].astype(np.float32)
        sprite[..., 3] /= 255
        if self._chance(0.3):
            share = self._random.uniform(0.3, 1)
            texture = cv2.resize(self._texture(_CANVAS), sprite.shape[1::-1])
            sprite[..., :3] += share * (texture - sprite[..., :3])
        if self._chance(0.5):
            sprite[..., :3] += self._random.uniform(0, 0.45) * (backdrop[128, 128] - sprite[..., :3])
        return self._recoloured(sprite, 1)

    def _recoloured(self, picture: Floats, strength: float) -> Floats:
        channels = picture.shape[2]
        mix = np.eye(channels, channels + 1)
        saturation = self._random.uniform(0.3, 1.1)
        order = self._random.permutation(3) if self._chance(0.3 * strength) else np.arange(3)
        gains = np.exp(
            self._random.normal(-0.1, 0.25 * strength) + self._random.normal(0, 0.08 * strength, (3, 1))
        )
        mix[:3, :3] = gains * (saturation * np.eye(3)[order] + (1 - saturation) / 3)
        mix[:3, -1] = self._random.normal(8, 14 * strength)
        return np.asarray(cv2.transform(picture, mix), np.float32)

    def _twin(self, body: Floats, solid: Solid | None, slimness: float) -> Floats:
        """A look-alike, about as large as the object once it is placed like any other sprite."""
        random = self._random
        twin, scale = (solid.drawn(random.normal(0, 1, 60), _CANVAS), 1.5) if solid else (body, 1.2)
        across, down = scale * np.exp(random.normal(0, 0.12)) * np.array([1 if solid else slimness, 1])
        return self._recoloured(
            np.asarray(cv2.resize(twin, None, fx=across, fy=down)), random.uniform(0.6, 1.5)
        )

    def _limb(self, body: Floats) -> tuple[Floats, Floats]:
        """A sprite, and its joint's place on the body, its angle at rest, its length and its width."""
        sprite = (
            body if self._chance(0.5) else self._sprite(np.full((129, 129, 3), body[..., :3].mean((0, 1))))
        )
        low, high = (-0.4, -0.6, -np.pi, 0.3, 0.08), (0.4, 0.6, np.pi, 0.55, 0.25)
        return sprite, self._random.uniform(low, high).astype(np.float32)

    def _part_of(self, body: Floats) -> Floats:
        """A mask of a part of the body, as a face is of a person."""
        rows, columns = np.nonzero(body[..., 3] >= body[..., 3].max() / 2)
        at = self._random.integers(len(rows))
        size = np.array(body.shape[1::-1])
        radii = (size * self._random.uniform(0.16, 0.3, 2)).astype(int) + 1
        centre = np.clip([columns[at], rows[at]], radii, size - radii)
        mask = np.zeros(body.shape[:2], np.float32)
        return np.asarray(cv2.ellipse(mask, centre.tolist(), radii.tolist(), 0, 0, 360, (1,), -1), np.float32)

    def _posed(
        self,
        body: Floats,
        limbs: list[tuple[Floats, Floats]],
        marked: Floats | None,
        pose: NDArray,
        slimness: float,
    ) -> tuple[Floats, NDArray]:
        """The object on its canvas, and the edges of its box there."""
        turn, stretch, shear = pose[0, :3] * (0.17, 0.12, 0.08)
        shape = _rotation(turn) @ [[np.exp(stretch), shear], [0, np.exp(-stretch)]]
        points = cv2.transform(_GRID, shape) + _bend(pose[0, 6:] * 0.09)
        half = np.array(body.shape[1::-1]) / max(body.shape) * (slimness, 1) * (0.7 if limbs else 1)
        canvas = _sampled(body, points, half)
        # The surface slides within the outline, as it does when a thing turns in depth.
        slid = _sampled(body, points + _bend(pose[1, 6:] * 0.06) + np.float32(pose[1, :2] * 0.07), half)
        _paste(canvas[..., :3], slid)
        for (sprite, (x, y, rest, length, width)), swing in zip(limbs, pose[3:], strict=True):
            along = cv2.transform(points - np.float32((x, y) * half), _rotation(rest + 0.5 * swing[0]))
            limb = _sampled(
                sprite, along - np.array((0, length * 0.8), np.float32), np.array([width, length])
            )
            _paste(canvas[..., :3], limb)
            canvas[..., 3] = np.maximum(canvas[..., 3], limb[..., 3])
        mask = canvas[..., 3] if marked is None else _sampled(marked, points, half)
        return canvas, _edges(mask)

    def _view(
        self,
        posed: Floats,
        edges: NDArray,
        backdrop: Floats,
        place: NDArray,
        others: list[Floats],
        places: NDArray,
    ) -> tuple[Floats, NDArray, float]:
        random = self._random
        size = np.maximum(edges[2:] - edges[:2], 4)
        shown = BOX * np.exp(random.normal(0, 0.13) + random.normal(0, 0.14, 2))
        # An object that was always near the middle would teach the refiner to look only there.
        reach = (12, 26, 42)[random.integers(3)]
        centre = (CROP - 7) / 2 + random.uniform(-reach, reach, 2)
        scale = shown / size
        crop = _placed(backdrop, scale / np.sqrt(scale.prod()), place * 256, centre, cv2.BORDER_REFLECT)
        passers_by = [
            _placed(other, scale * 0.66, np.array(other.shape[1::-1]) / 2, centre + offset * BOX)
            for other, offset in zip(others, places, strict=True)
            if np.abs(offset).max() > 0.4
        ]
        covers = [passers_by.pop()] if passers_by and self._chance(0.3) else []
        for each in passers_by:
            _paste(crop, each)
        target = _placed(posed, scale, (edges[:2] + edges[2:]) / 2, centre)
        visible = float(not self._chance(0.06))
        if visible:
            if self._chance(0.25):
                shadow = _placed(
                    posed[..., 3],
                    scale * (1.1, 0.5),
                    (edges[:2] + edges[2:]) / 2,
                    centre + random.normal((0, 15), (14, 4)),
                )
                crop *= 1 - random.uniform(0.3, 0.7) * shadow[..., None]
            _paste(crop, target)
        box = np.concatenate([centre - shown / 2, centre + shown / 2])
        if self._chance(0.18):
            thing = self._sprite(backdrop)
            middle = np.array(thing.shape[1::-1]) / 2
            covers.append(
                _placed(thing, random.uniform(0.25, 0.9, 2), middle, centre + random.normal(0, 20, 2))
            )
        for cover in covers:
            _paste(crop, cover)
            left, top, right, bottom = box.clip(0, CROP).astype(int)
            visible *= 1 - float(cover[top:bottom, left:right, 3].mean())
        return crop, box, visible

    def _filmed(self, crop: Floats, detail: float, grey: bool) -> Picture:
        """Lit, shaken, sampled and compressed as by a camera."""
        random = self._random
        crop = crop * np.float32(np.exp(random.normal(0, 0.15) + random.normal(0, 0.03, 3))) + random.normal(
            0, 7
        )
        picture: NDArray = crop.clip(0, 255).astype(np.uint8)
        if grey:
            picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        if self._chance(0.2):
            picture = cv2.blur(picture, (random.integers(0, 5, 2) * 2 + 1).tolist())
        sides = (
            (CROP * np.minimum(detail * np.exp(random.normal(0, 0.25) + random.normal(0, 0.2, 2)), 1))
            .clip(20)
            .astype(int)
        )
        small = cv2.resize(picture, sides.tolist(), interpolation=cv2.INTER_AREA)
        packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 98))])[1]
        return np.asarray(
            cv2.resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)), (CROP, CROP)), np.uint8
        )


def _edges(mask: NDArray) -> NDArray:
    x, y, w, h = cv2.boundingRect((mask >= mask.max() / 2).astype(np.uint8))
    return np.array([x, y, x + w, y + h], float)


def _rotation(angle: float) -> NDArray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _bend(amounts: NDArray) -> NDArray:
    """A smooth displacement over the canvas, from 18 numbers."""
    return cv2.resize(
        amounts.reshape(3, 3, 2).astype(np.float32), (_CANVAS, _CANVAS), interpolation=cv2.INTER_CUBIC
    )


def _sampled(sprite: Floats, points: NDArray, half: NDArray) -> NDArray:
    """The sprite, spanning -`half` to `half`, read at the points."""
    middle = np.array(sprite.shape[1::-1]) / 2
    pixels = cv2.transform(points, np.column_stack([np.diag(middle / half), middle - 0.5]))
    return cv2.remap(sprite, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR)


def _placed(
    picture: Floats, scale: NDArray, point: NDArray, target: NDArray, border: int = cv2.BORDER_CONSTANT
) -> NDArray:
    """The picture scaled on a crop, with its `point` at `target`."""
    matrix = np.column_stack([np.diag(scale), target - 0.5 - scale * (point - 0.5)])
    return cv2.warpAffine(picture, matrix, (CROP, CROP), borderMode=border)


def _paste(onto: NDArray, sprite: NDArray) -> None:
    alpha, colours = cv2.extractChannel(sprite, 3), cv2.cvtColor(sprite, cv2.COLOR_RGBA2RGB)
    onto[:] = cv2.blendLinear(colours, onto, alpha, 1 - alpha)
