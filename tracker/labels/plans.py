"""What a run should cover, worked out from a track's keyframes and outside marks."""

from itertools import pairwise

from tracker.filling.fill import Gap, gaps_of
from tracker.filling.follow import Leg
from tracker.labels.reader import ProjectReader


def gaps_to_fill(project: ProjectReader, track: int, frames: range) -> list[Gap]:
    """Every gap of a track within the frames; none if it is locked."""
    if project.tracks[track].locked:
        return []
    return gaps_of(track, project.keyframes(track), frames, project.outside_marks(track))


def legs_to_follow(
    project: ProjectReader, track: int, start: int, stop: int, past_keyframes: bool
) -> list[Leg]:
    """Legs from a track's box on `start` towards `stop`, which may be earlier and is included.

    Each ends before the next keyframe or outside mark. With `past_keyframes`, a keyframe starts another.
    """
    if project.tracks[track].locked:
        return []
    way = 1 if stop > start else -1
    keyframes = project.keyframes(track)
    ahead = range(start + way, stop + way, way)
    marks = sorted(
        (mark for mark in (*keyframes, *project.outside_marks(track)) if mark in ahead), reverse=way < 0
    )
    starts = dict(keyframes) if past_keyframes else {}
    if here := project.box(track, start):
        starts[start] = here.box
    return [
        Leg(track, first, starts[first], following - way, keyframes)
        for first, following in pairwise([start, *marks, stop + way])
        if first in starts and following - way != first
    ]
