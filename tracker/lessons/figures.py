"""A snapshot's numbers as pictures, in the colours that the panels and the stages share."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.box import Box, Picture
from tracker.snapshot import Floats, Maps, Mixture, Stages

Rgba = NDArray[np.uint8]

# From the lowest score to the highest, 256 x RGB.
HEAT = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_INFERNO)[:, 0, ::-1].copy()
# Told apart on light and dark, and for the first seven with the common colour blindnesses.
_SERIES = """
    e69f00 56b4e9 009e73 d55e00 cc79a7 0072b2 c9bb1f 8c8c8c
    8f63d4 7a4b1e 6fd08c f2a0a0 1b7f86 a3194c 627a1f b9b3f0
"""
SERIES = np.frombuffer(bytes.fromhex(_SERIES), np.uint8).reshape(-1, 3)
_BACKDROP_SIDE = 560


class Figure(NamedTuple):
    picture: Picture | Rgba
    caption: str = ""
    # The colour of its frame, "#rrggbb".
    colour: str | None = None


def series_colour(index: int) -> str:
    return "#" + SERIES[index % len(SERIES)].tobytes().hex()


def levels_of(scores: Floats) -> tuple[float, float]:
    """The ends of a colour scale. Places that were not searched are NaN."""
    low, high = float(np.nanmin(scores)), float(np.nanmax(scores))
    return low, max(high, low + 1e-3)


def heat(scores: Floats, levels: tuple[float, float] | None = None) -> Rgba:
    """Clear where nothing was searched."""
    low, high = levels or levels_of(scores)
    steps = (np.nan_to_num((scores - low) / (high - low)).clip(0, 1) * 255).astype(np.uint8)
    return np.dstack([HEAT[steps], np.isfinite(scores) * np.uint8(255)])


def claimed(mixture: Mixture) -> Rgba:
    """Each window's place in the colour of the component that claims it."""
    return np.dstack([SERIES[mixture.claims % len(SERIES)], (mixture.claims >= 0) * np.uint8(255)])


def named_maps(maps: Maps) -> list[tuple[str, Floats]]:
    named = [("Ensemble" if maps.long_term is not None else "Classifier", maps.ensemble)]
    if maps.long_term is not None:
        named.append(("Long-term model", maps.long_term))
    if maps.detectors is not None:
        titles = (f"Detector of frame {frame}" for frame in maps.detector_frames)
        named += zip(titles, maps.detectors, strict=True)
    return named


def component_figures(mixture: Mixture, captions: Iterable[str]) -> list[Figure]:
    """Up to four patches of each component, as one picture. One that claims nothing is clear."""
    figures = []
    for index, (patches, caption) in enumerate(zip(mixture.patches, captions, strict=True)):
        mosaic = np.zeros((98, 98, 4), np.uint8)
        for (row, column), patch in zip(np.ndindex(2, 2), patches, strict=False):
            mosaic[row * 50 :, column * 50 :][:48, :48] = cv2.cvtColor(
                cv2.resize(patch, (48, 48)), cv2.COLOR_RGB2RGBA
            )
        figures.append(Figure(mosaic, caption, series_colour(index)))
    return figures


class Backdrop:
    """The search region, enlarged and in the picture's proportions, to draw on in picture coordinates."""

    def __init__(self, stages: Stages) -> None:
        self._region = stages.search_region
        self._zoom = _BACKDROP_SIDE / max(self._region[2:])
        size = [max(round(side * self._zoom), 1) for side in self._region[2:]]
        self.picture: Picture = np.asarray(
            cv2.resize(stages.search_picture, size, interpolation=cv2.INTER_CUBIC)
        )

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return round((x - self._region.x) * self._zoom), round((y - self._region.y) * self._zoom)

    def outline(self, box: Box, colour: tuple[int, int, int] = (60, 255, 120), width: int = 3) -> "Backdrop":
        cv2.rectangle(
            self.picture, self._at(box.x, box.y), self._at(box.x + box.w, box.y + box.h), colour, width
        )
        return self

    def mark(self, x: float, y: float, colour: tuple[int, int, int]) -> "Backdrop":
        for radius, paint in ((7, (0, 0, 0)), (5, colour)):
            cv2.circle(self.picture, self._at(x, y), radius, paint, -1, cv2.LINE_AA)
        return self

    def tint(self, cells: Rgba, region: Box) -> "Backdrop":
        across, down = region.w * self._zoom / cells.shape[1], region.h * self._zoom / cells.shape[0]
        left, top = self._at(region.x, region.y)
        matrix = np.array([[across, 0, left + across / 2 - 0.5], [0, down, top + down / 2 - 0.5]])
        layer = cv2.warpAffine(cells, matrix, self.picture.shape[1::-1], flags=cv2.INTER_NEAREST)
        share = layer[..., 3:] * np.float32(0.7 / 255)
        self.picture = (self.picture * (1 - share) + layer[..., :3] * share).astype(np.uint8)
        return self
