"""What the user asked to have tracked. It is planned when its turn comes, from the labels as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracker.filling.fill import Gap
from tracker.filling.follow import Leg
from tracker.labels import Project
from tracker.labels.plans import gaps_to_fill, legs_to_follow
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

    title = "Tracking"

    def plan(self, project: Project, frame_count: int) -> tuple[list[Leg], list[Gap]]:
        stop = min(max(self.start + self.way * (self.reach.frames or frame_count), 0), frame_count - 1)
        tracks = [track for track in self.tracks if track in project.tracks]
        past = self.reach.past_keyframes
        return [leg for track in tracks for leg in legs_to_follow(project, track, self.start, stop, past)], []


@dataclass(frozen=True)
class Fill:
    """Fill the gaps that touch any of the ranges."""

    tracks: Sequence[int]
    ranges: Sequence[range] = (ALL_FRAMES,)
    # Started by a correction, not by a key.
    automatic: bool = False

    title = "Filling"

    def plan(self, project: Project, frame_count: int) -> tuple[list[Leg], list[Gap]]:
        tracks = [track for track in self.tracks if track in project.tracks]
        gaps = [gap for track in tracks for gap in gaps_to_fill(project, track, range(frame_count))]
        return [], [
            gap
            for gap in gaps
            if any(gap.first < each.stop and gap.last >= each.start for each in self.ranges)
        ]


def refill(track: int, frame: int) -> Fill:
    """The two gaps beside a keyframe."""
    return Fill([track], [range(frame - 1, frame + 2)], automatic=True)
