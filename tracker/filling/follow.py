"""Following objects one way in time, all in one pass over the video."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tracker.base import Status, Tracker
from tracker.box import Box, checked_box
from tracker.filling.results import Proposal, Tick
from tracker.labels.model import Annotation, Doubt, Source
from tracker.video import Video


@dataclass(frozen=True)
class Leg:
    """Follow a track from `box` on frame `start` up to and including `stop`, which may be earlier."""

    track: int
    start: int
    box: Box
    stop: int
    # The track's manual boxes by frame. Some of them become long-term exemplars.
    keyframes: Mapping[int, Box] = field(default_factory=dict)


def follow(
    video: Video, tracker: Tracker, legs: Sequence[Leg], stop_when_lost: bool = False
) -> Iterator[Tick]:
    """Run legs that all go the same way. The legs of one track may touch but not overlap."""
    legs = [leg for leg in legs if leg.start != leg.stop]
    if not legs:
        return
    way = 1 if legs[0].stop > legs[0].start else -1
    first = min((leg.start for leg in legs), key=lambda frame: frame * way)
    last = max((leg.stop for leg in legs), key=lambda frame: frame * way)
    frames = range(first, last + way, way)
    active: dict[int, Leg] = {}
    for done, (frame, picture) in enumerate(zip(frames, video.read(frames), strict=True), 1):
        steps = tracker.advance(picture, frame) if active else {}
        lost = tuple(key for key, step in steps.items() if stop_when_lost and step.status is Status.LOST)
        proposals = tuple(
            Proposal(
                key,
                frame,
                Annotation(
                    step.box,
                    Source.TRACKED,
                    step.confidence,
                    doubt=None if step.status is Status.TRACKED else Doubt.WEAK,
                ),
            )
            for key, step in steps.items()
            if key not in lost
        )
        yield Tick(frame, picture, done, len(frames), proposals, tuple(steps), lost)
        for key in [key for key, leg in active.items() if leg.stop == frame or key in lost]:
            tracker.remove(key)
            del active[key]
        for leg in legs:
            if leg.start == frame:
                tracker.add(leg.track, picture, checked_box(leg.box, *picture.shape[1::-1]), frame)
                active[leg.track] = leg
        if not active and all(leg.start * way <= frame * way for leg in legs):
            return
