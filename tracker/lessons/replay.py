"""Running a recorded run again to see its state. Runs are seeded, so it is the state that they had."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.base import Tracker
from tracker.box import Picture
from tracker.filling.fill import Gap, fill
from tracker.filling.follow import Leg, follow
from tracker.progress import Progress, no_progress
from tracker.snapshot import Part, Snapshot
from tracker.video import Video


class Moment(NamedTuple):
    picture: Picture
    snapshot: Snapshot


def frames_of(plan: Leg | Gap) -> range:
    """The frames that a plan tracks, in the order of its first pass."""
    if isinstance(plan, Gap):
        frames = range(plan.first, plan.last + 1)
        return frames if plan.first - 1 in plan.keyframes else frames[::-1]
    way = 1 if plan.stop >= plan.start else -1
    return range(plan.start + way, plan.stop + way, way)


def frames_within(plan: Leg | Gap, wanted: range) -> range:
    """Those of a plan's frames that are wanted, in the same order."""
    frames = frames_of(plan)
    rising = frames[:: frames.step]
    return range(max(rising.start, wanted.start), min(rising.stop, wanted.stop))[:: frames.step]


def replay(
    video: Video,
    tracker: Tracker,
    plan: Leg | Gap,
    frames: range,
    parts: Part = Part.ALL,
    progress: Progress = no_progress,
) -> Iterator[Moment]:
    """The state on `frames`, a slice of `frames_of(plan)`. In a gap, that of the first pass to get there."""
    ticks = fill(video, tracker, [plan]) if isinstance(plan, Gap) else follow(video, tracker, [plan])
    total = frames_of(plan).index(frames[-1]) + 1
    waiting = set(frames)
    for done, tick in enumerate(ticks):
        progress(min(done, total), total)
        if tick.frame in waiting and plan.track in tick.active:
            waiting.remove(tick.frame)
            yield Moment(tick.picture, tracker.snapshot(plan.track, parts))
            if not waiting:
                return
