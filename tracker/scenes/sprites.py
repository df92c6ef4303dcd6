"""The things that move in front of the landscape, and those that hide them."""

from functools import cache

import cv2
import numpy as np

from tracker.scenes.paint import Paint, mix, noise, rgb, sprite

FESTIVE = ("#e63946", "#ffd23f", "#14a3a8", "#fff4e0")
LOOK_ALIKE = ("#e8593a", "#ffc93f", "#2a8fb8", "#fff4e0")
DISTANT = ("#8d6bb8", "#e9d5f0", "#c77dab", "#e9d5f0")


@cache
def balloon(colours: tuple[str, ...], zigzag: float = 1.0) -> Paint:
    """A hot-air balloon that fills its sprite."""
    height, width = 400, 300
    y, x = np.indices((height, width), np.float32)
    down, across = y / 335, (x + 0.5) / (width / 2) - 1
    dome = np.sqrt((1 - (1 - down / 0.43) ** 2).clip(0))
    taper = 0.17 + 0.83 * np.cos(((down - 0.43) / 0.57).clip(0, 1) * np.pi / 2)
    radius = np.where(down < 0.43, dome, taper) + 1e-3
    longitude = np.arcsin((across / radius).clip(-1, 1))
    gore = np.abs((longitude / np.pi * 8) % 1 - 0.5) * 2
    band = (down - 0.05 * np.cos(longitude)) * 7 + 0.55 * zigzag * gore + 0.5
    cloth = np.array([rgb(colour) for colour in colours])[band.astype(int) % len(colours)]
    light = (0.55 + 0.5 * np.cos(longitude + 0.55).clip(0)) * (1.08 - 0.28 * down) * (1 - 0.2 * gore**4)
    picture = sprite(cloth * light[..., None], (np.abs(across) < radius) & (down < 1))
    for top, bottom in ((127, 133), (142, 144), (158, 156), (173, 167)):
        cv2.line(picture, (top, 333), (bottom, 368), (0.2, 0.13, 0.1, 1), 2)
    cv2.ellipse(picture, (150, 345), (6, 12), 0, 0, 360, (1, 0.75, 0.25, 1), -1)
    cv2.rectangle(picture, (129, 368), (171, 399), (0.52, 0.33, 0.17, 1), -1)
    cv2.rectangle(picture, (126, 366), (174, 373), (0.3, 0.18, 0.1, 1), -1)
    return cv2.resize(picture, (width // 2, height // 2), interpolation=cv2.INTER_AREA)


@cache
def fir(seed: int) -> Paint:
    """A fir tree, made of many strokes for its needles."""
    random = np.random.default_rng(seed)
    height, width = 900, 400
    picture = np.zeros((height, width, 4), np.uint8)
    cv2.fillConvexPoly(picture, np.array([(200, 30), (290, height), (110, height)]), (13, 38, 34, 255))
    for down in np.linspace(1, 0.015, 330):
        side, reach = random.choice((-1, 1)), (12 + 170 * down) * random.uniform(0.35, 1)
        for along in np.linspace(0, 1, 6 + int(reach / 5)):
            start = np.array(
                [200 + side * reach * along, height * down + reach * along * (0.75 - 0.4 * along)]
            )
            end = start + random.normal((side * 6, 10), 4)
            lit = along * random.uniform(0.3, 1) * (1 if side < 0 else 0.55)
            colour = mix(rgb("#0f2f2a"), rgb("#6f9c55"), np.array(lit)) * 255
            cv2.line(
                picture, start.astype(int).tolist(), end.astype(int).tolist(), (*colour.tolist(), 255), 3
            )
    return cv2.resize(picture, (width // 2, height // 2), interpolation=cv2.INTER_AREA) / np.float32(255)


@cache
def cloud(seed: int) -> Paint:
    """A heap cloud with an opaque middle."""
    random = np.random.default_rng(seed)
    height, width = 200, 320
    y, x = np.indices((height, width), np.float32)
    billows = np.abs(noise(random, height, width, 45))
    density = (
        0.72 - np.hypot(x / 160 - 1, (y - 120) / np.where(y < 120, 120, 80)) + 0.085 * billows.clip(0, 3)
    )
    shade = y / height - 0.3 + 1.2 * np.gradient(billows, axis=0)
    return sprite(mix(rgb("#fffaf2"), rgb("#aeb2d0"), shade), density * 9)
