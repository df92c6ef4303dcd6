"""One pass over the video, in which a tracker takes objects up and puts them down."""

from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.base import Status, Step, Tracker
from tracker.box import Box, Picture, checked_box
from tracker.filling.keyframes import remember_keyframes
from tracker.video import Video


@dataclass(frozen=True)
class Leg:
    """Follow a track from `box` on frame `start` up to and including `stop`, which may be earlier."""

    track: int
    start: int
    box: Box
    stop: int
    # The track's manual boxes by frame. They become long-term exemplars.
    keyframes: Mapping[int, Box] = field(default_factory=dict, hash=False)


class Passing(NamedTuple):
    frame: int
    picture: Picture
    steps: list[tuple[Leg, Step]]


def frames_swept(legs: Sequence[Leg]) -> range:
    """From the first start to the last stop of legs that all go the same way."""
    ends = [frame for leg in legs for frame in (leg.start, leg.stop)]
    if not ends:
        return range(0)
    return range(min(ends), max(ends) + 1)[:: 1 if legs[0].stop > legs[0].start else -1]


def sweep(
    video: Video, tracker: Tracker, legs: Sequence[Leg], stop_when_lost: bool = False
) -> Generator[Passing, None, None]:
    """The legs of one track may touch but not overlap. The tracker is left with none of their objects."""
    frames = frames_swept(legs)
    waiting = defaultdict(list)
    for leg in legs:
        waiting[leg.start].append(leg)
    active: dict[int, Leg] = {}
    try:
        with closing(video.read(frames)) as pictures:
            for frame, picture in zip(frames, pictures, strict=True):
                steps = (
                    [(active[key], step) for key, step in tracker.advance(picture, frame).items()]
                    if active
                    else []
                )
                yield Passing(frame, picture, steps)
                for leg, step in steps:
                    if leg.stop == frame or (stop_when_lost and step.status is Status.LOST):
                        tracker.remove(active.pop(leg.track).track)
                for leg in waiting.pop(frame, ()):
                    tracker.add(leg.track, picture, checked_box(leg.box, *picture.shape[1::-1]), frame)
                    active[leg.track] = leg
                    remember_keyframes(video, tracker, leg.track, leg.keyframes, leg.start, leg.stop)
                if not (active or waiting):
                    return
    finally:
        for key in active:
            tracker.remove(key)
