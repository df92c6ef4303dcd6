"""Filling tracks from their keyframes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tracker.base import Tracker
from tracker.box import Box
from tracker.filling.follow import Leg, follow
from tracker.filling.results import Tick
from tracker.video import Video


@dataclass(frozen=True)
class Gap:
    """Frames of one track to fill: `first` to `last`, both included.

    The keyframes on `first - 1` and `last + 1` anchor it; at least one of them exists.
    """

    track: int
    first: int
    last: int
    keyframes: Mapping[int, Box]


def gaps_of(
    track: int, keyframes: Mapping[int, Box], frames: range, outside: Sequence[int] = ()
) -> list[Gap]:
    """The gaps of a track within `frames`. From a frame marked outside to the next keyframe there is none."""
    edges = sorted({frames.start - 1, frames.stop, *keyframes, *outside})
    marked = set(outside)
    return [
        Gap(track, before + 1, after - 1, keyframes)
        for before, after in pairwise(edges)
        if after - before > 1
        and before not in marked
        and (before in keyframes or after in keyframes)
        and before + 1 in frames
        and after - 1 in frames
    ]


def fill(video: Video, tracker: Tracker, gaps: Sequence[Gap]) -> Iterator[Tick]:
    """Propose a box, or absence, for every frame of the gaps."""
    forward = [
        Leg(g.track, g.first - 1, g.keyframes[g.first - 1], g.last)
        for g in gaps
        if g.first - 1 in g.keyframes
    ]
    backward = [
        Leg(g.track, g.last + 1, g.keyframes[g.last + 1], g.first)
        for g in gaps
        if g.first - 1 not in g.keyframes
    ]
    yield from follow(video, tracker, forward)
    yield from follow(video, tracker, backward)
