"""What the user asked to have tracked. It is planned when its turn comes, from the labels as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracker.labels.schema import ALL_FRAMES


@dataclass(frozen=True)
class Reach:
    """How far to follow: to the next keyframe, or else past keyframes for so many frames or to the end."""

    past_keyframes: bool = False
    frames: int | None = None


@dataclass(frozen=True)
class Follow:
    tracks: Sequence[int]
    start: int
    way: int
    reach: Reach

    automatic = False
    title = "Tracking"
    nothing_to_do = "There is nothing to track that way: the video ends, or a keyframe comes next."


@dataclass(frozen=True)
class Fill:
    """Fill the gaps that touch any of the ranges."""

    tracks: Sequence[int]
    ranges: Sequence[range] = (ALL_FRAMES,)
    # Started by a correction, not by a key.
    automatic: bool = False

    title = "Filling"
    nothing_to_do = "There is no gap beside a keyframe to fill."


def refill(track: int, frame: int) -> Fill:
    """The two gaps beside a keyframe."""
    return Fill([track], [range(frame - 1, frame + 2)], automatic=True)
