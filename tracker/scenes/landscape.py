"""The backdrop: sky, mountains, forest and a lake, so that the background has several kinds of texture."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from tracker.box import Picture
from tracker.scenes.paint import Paint, mix, noise, rgb

SHORE = 0.80


class Palette(NamedTuple):
    zenith: str
    horizon: str
    cloud: str
    rock: str
    forest: str


MORNING = Palette("#2f6fb7", "#ffdcb4", "#fff6ec", "#46507e", "#1d5144")
DUSK = Palette("#2b2358", "#ff9a5c", "#ffc2a0", "#5b2f4c", "#33222f")


@lru_cache(maxsize=3)
def landscape(width: int, height: int, seed: int, palette: Palette) -> Picture:
    random = np.random.default_rng(seed)
    picture = _sky(random, width, height, palette)
    for level, relief, haze in ((0.46, 0.075, 0.5), (0.57, 0.055, 0.28), (0.68, 0.03, 0.1)):
        picture = _mountains(random, picture, level, relief, haze, palette)
    picture = _forest(random, (picture.clip(0, 1) * 255).astype(np.uint8), palette)
    return _lake(random, picture, palette)


def _sky(random: np.random.Generator, width: int, height: int, palette: Palette) -> Paint:
    y, x = (np.indices((height, width)) / height).astype(np.float32)
    sky = mix(rgb(palette.zenith), rgb(palette.horizon), (y / 0.52) ** 1.3)
    sky = mix(sky, rgb("#fff8e0"), np.exp(-np.hypot(x - 0.3, y - 0.3) / 0.13) * 1.15)
    streaks = cv2.resize(noise(random, height, width // 4, height / 9, 5), (width, height))
    return mix(sky, rgb(palette.cloud), (streaks - 0.35).clip(0, 1.4) * 0.5)


def _mountains(
    random: np.random.Generator, picture: Paint, level: float, relief: float, haze: float, palette: Palette
) -> Paint:
    height, width = picture.shape[:2]
    ridge = height * (level + relief * (np.abs(noise(random, 1, width, height / 2.2, 6)) * 1.3 - 1.3))
    depth = (np.arange(height)[:, None] - ridge).astype(np.float32)
    crags = np.abs(noise(random, height, width, height / 7, 5))
    sunlit = np.tanh(np.gradient(crags, axis=1) * height / 45)
    rock = mix(rgb(palette.rock), rgb(palette.horizon), 0.13 + 0.13 * sunlit)
    snow = (0.47 - np.arange(height)[:, None] / height + 0.035 * crags + 0.02 * sunlit - 0.04) * 40
    rock = mix(rock, rgb(palette.cloud), snow.clip(0, 1) * (0.65 + 0.3 * sunlit))
    air = (rgb(palette.horizon) + rgb(palette.zenith)) * 0.58
    return mix(picture, mix(rock, air, haze + depth / height * 1.5), depth)


def _forest(random: np.random.Generator, picture: Picture, palette: Palette) -> Picture:
    height, width = picture.shape[:2]
    hill = np.abs(noise(random, 1, width, height / 2, 2))[0] * 0.045 + 0.012
    for nearness in np.linspace(0, 1, 1500):
        x = int(random.integers(width))
        foot = height * (SHORE + 0.004 - hill[x] * (1 - nearness))
        tall = height * random.uniform(0.02, 0.035 + 0.025 * nearness)
        corners = np.array([(x, foot - tall), (x + tall / 4, foot), (x - tall / 4, foot)])
        colour = rgb(palette.forest) * random.uniform(0.6, 1.4) + 0.16 * (1 - nearness)
        cv2.fillConvexPoly(picture, (corners * 16).astype(np.int32), (colour * 255).tolist(), cv2.LINE_AA, 4)
    return picture


def _lake(random: np.random.Generator, picture: Picture, palette: Palette) -> Picture:
    height, width = picture.shape[:2]
    shore = int(height * SHORE)
    y, x = np.indices((height - shore, width), np.float32)
    ripples = cv2.resize(noise(random, height - shore, width // 14, 2.5, 2), (width, height - shore))
    mirrored = cv2.remap(
        picture,
        x + ripples * (1 + y / 25),
        shore - 2.3 * y + ripples,
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REFLECT,
    )
    water = mix(mirrored.astype(np.float32), rgb(palette.zenith) * 150, 0.3 + 0.035 * ripples + y / height)
    picture[shore:] = water.astype(np.uint8)
    return picture
