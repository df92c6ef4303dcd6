"""Filling tracks from their keyframes."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise

from tracker.base import Tracker
from tracker.box import Box
from tracker.filling.follow import Trail
from tracker.filling.fusion import Pass, fuse
from tracker.filling.results import Proposal, Tick
from tracker.filling.sweep import Leg, frames_swept, sweep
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
    """Propose a box, or absence, for every frame of the gaps.

    Gaps that share frames share their passes. The forward pass's boxes stand until the backward one ends.
    """
    groups = [_Group(video, each) for each in _overlapping(gaps)]
    before, total = 0, sum(group.frames for group in groups)
    for group in groups:
        with closing(group.run(tracker)) as ticks:
            for done, tick in enumerate(ticks, before + 1):
                yield replace(tick, done=done, total=total)
        before += group.frames


def _overlapping(gaps: Sequence[Gap]) -> list[list[Gap]]:
    groups: list[list[Gap]] = []
    reached = -1
    for gap in sorted(gaps, key=lambda gap: gap.first):
        if gap.first > reached:
            groups.append([])
        groups[-1].append(gap)
        reached = max(reached, gap.last)
    return groups


class _Group:
    """Gaps that are tracked together, forward and then backward."""

    def __init__(self, video: Video, gaps: list[Gap]) -> None:
        self._video = video
        self._forward: list[Leg] = []
        self._backward: list[Leg] = []
        # For the backward leg of each gap between two keyframes, its forward leg.
        self._twins: dict[Leg, Leg] = {}
        for gap in gaps:
            before, after, boxes = gap.first - 1, gap.last + 1, gap.keyframes
            if before in boxes:
                self._forward.append(
                    Leg(gap.track, before, boxes[before], after if after in boxes else gap.last, boxes)
                )
            if after in boxes:
                self._backward.append(
                    Leg(gap.track, after, boxes[after], before if before in boxes else gap.first, boxes)
                )
            if before in boxes and after in boxes:
                self._twins[self._backward[-1]] = self._forward[-1]
        self.frames = len(frames_swept(self._forward)) + len(frames_swept(self._backward))

    def run(self, tracker: Tracker) -> Generator[Tick, None, None]:
        extent = self._video.width, self._video.height
        passes = {
            leg: Pass(leg.box, abs(leg.stop - leg.start) + 1) for pair in self._twins.items() for leg in pair
        }
        for legs in (self._forward, self._backward):
            trails = {leg: Trail(leg, extent) for leg in legs if leg not in self._twins}
            with closing(sweep(self._video, tracker, legs)) as passings:
                for frame, picture, steps in passings:
                    proposals: list[Proposal] = []
                    for leg, step in steps:
                        if leg in passes:
                            passes[leg].record(abs(frame - leg.start), step)
                        if leg in trails and frame not in leg.keyframes:
                            proposals += trails[leg].extend(frame, step)
                        if leg in self._twins and frame == leg.stop:
                            fused = fuse(passes.pop(self._twins[leg]), passes.pop(leg), extent)
                            proposals += (Proposal(leg.track, *each) for each in enumerate(fused, frame + 1))
                    yield Tick(frame, picture, 0, 0, tuple(proposals), tuple(leg.track for leg, _ in steps))
