"""A tracker's state on one frame as plain NumPy data: all that the panels read.

A part is None when it was not asked for, or when the tracker has no such thing.
"""

from dataclasses import dataclass
from enum import Flag, auto

import numpy as np
from numpy.typing import NDArray

from tracker.box import Box, Picture

Floats = NDArray[np.float32]


class Part(Flag):
    """What to compute for a snapshot, so that a hidden panel costs nothing."""

    NONE = 0
    MAPS = auto()
    MODELS = auto()
    MIXTURE = auto()
    STAGES = auto()
    MEASUREMENTS = auto()
    ALL = MAPS | MODELS | MIXTURE | STAGES | MEASUREMENTS


@dataclass(frozen=True)
class Maps:
    """Scores, rows x columns, for the object being centred at each place.

    The cells tile `region` of the picture evenly: draw a map as an image that fills that box.
    """

    region: Box
    ensemble: Floats
    long_term: Floats | None = None
    # One map for each selected short-term model, which was made on the frame of the same index.
    detectors: Floats | None = None
    detector_frames: tuple[int, ...] = ()


@dataclass(frozen=True)
class Model:
    """One exemplar detector: its weight in equation 1, and its score on this frame's result."""

    frame: int
    thumbnail: Picture
    weight: float
    score: float


@dataclass(frozen=True)
class Rejection:
    """A candidate that Algorithm 2 passed over, `distance` from the selected model of `like_frame`."""

    model: Model
    like_frame: int
    distance: float


@dataclass(frozen=True)
class Models:
    long_term: tuple[Model, ...]
    short_term: tuple[Model, ...]
    rejected: tuple[Rejection, ...] = ()
    # The distance under which Algorithm 2 rejects; None where models are kept by age.
    threshold: float | None = None


@dataclass(frozen=True)
class Mixture:
    """The background: each component's weight, and the windows of this scene that it claims."""

    weights: Floats
    # The component of each searched window, by its centre, tiling `region`; -1 where no negative was taken.
    claims: NDArray[np.int8]
    region: Box
    # For each component, a few of the windows that it claims, cut from this frame.
    patches: tuple[tuple[Picture, ...], ...]


@dataclass(frozen=True)
class Stages:
    """What happened on this frame before and after the maps."""

    search_region: Box
    search_picture: Picture
    # For each feature layer, its name and its maps over the search region, channels x rows x columns.
    features: tuple[tuple[str, Floats], ...]
    peak: tuple[float, float]
    # The windows taken as background, n x 4; none where the tracker did not learn.
    negatives: Floats
    learned: bool
    weights_before: Floats
    # The box was carried by its pixels' motion, and the maps were computed only to be shown.
    coasted: bool = False


@dataclass(frozen=True)
class Measurements:
    """Compressive Tracking's features and its naive Bayes classifier."""

    # n x 4 rectangles within the box, in pixels from its corner; the feature of each, and its weight.
    rectangles: Floats
    features: NDArray[np.int32]
    weights: Floats
    # features x 2: mean and deviation.
    positive: Floats
    negative: Floats
    # Each feature's value on the result, and the result's picture.
    values: Floats
    patch: Picture


@dataclass(frozen=True)
class Snapshot:
    frame: int
    box: Box
    confidence: float
    status: str
    maps: Maps | None = None
    models: Models | None = None
    mixture: Mixture | None = None
    stages: Stages | None = None
    measurements: Measurements | None = None
