"""Following objects one way in time, all in one pass over the video."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from tracker.base import Status, Step, Tracker
from tracker.filling.absence import BRIEFLY, Sighting, before_a_loss, between_sightings
from tracker.filling.results import Proposal, Tick, tracked
from tracker.filling.sweep import Leg, frames_swept, sweep
from tracker.video import Video

__all__ = ["Leg", "follow"]

# Of the uncertain frames that lead up to a loss, this many were already without the object.
_LOST_EARLIER = 8


def follow(
    video: Video, tracker: Tracker, legs: Sequence[Leg], stop_when_lost: bool = False
) -> Iterator[Tick]:
    """Run legs that all go the same way. The legs of one track may touch but not overlap."""
    legs = [leg for leg in legs if leg.start != leg.stop]
    total = len(frames_swept(legs))
    trails = {leg: Trail(leg, (video.width, video.height)) for leg in legs}
    with closing(sweep(video, tracker, legs, stop_when_lost)) as passings:
        for done, (frame, picture, steps) in enumerate(passings, 1):
            proposals = tuple(each for leg, step in steps for each in trails[leg].extend(frame, step))
            lost = tuple(leg.track for leg, step in steps if stop_when_lost and step.status is Status.LOST)
            yield Tick(frame, picture, done, total, proposals, tuple(leg.track for leg, _ in steps), lost)


class Trail:
    """Turns one leg's steps into proposals, going back over those that a loss or a return explains."""

    def __init__(self, leg: Leg, extent: tuple[int, int]) -> None:
        self._track, self._extent = leg.track, extent
        self._way = 1 if leg.stop > leg.start else -1
        self._last_seen = Sighting(leg.start, leg.box)
        self._last_step: Step | None = None
        self._uncertain: list[tuple[int, Step]] = []
        self._lost = self._cut = False

    def extend(self, frame: int, step: Step) -> list[Proposal]:
        if step.status is Status.LOST:
            self._cut |= step.cut
            return [*([] if self._lost else self._lose(step.cut)), Proposal(self._track, frame, None)]
        proposals = self._found_again(Sighting(frame, step.box)) if self._lost else []
        self._uncertain = [*self._uncertain, (frame, step)] if step.status is Status.UNCERTAIN else []
        if len(self._uncertain) > _LOST_EARLIER:
            self._seen(*self._uncertain.pop(0))
        elif not self._uncertain:
            self._seen(frame, step)
        return [*proposals, Proposal(self._track, frame, tracked(step))]

    def _seen(self, frame: int, step: Step) -> None:
        self._last_seen, self._last_step = Sighting(frame, step.box), step

    def _lose(self, at_a_cut: bool) -> list[Proposal]:
        if at_a_cut and self._uncertain:
            self._seen(*self._uncertain[-1])
        self._lost = True
        proposals = [Proposal(self._track, frame, None) for frame, _ in self._uncertain if not at_a_cut]
        self._uncertain = []
        if self._last_step:
            proposals.append(
                Proposal(self._track, self._last_seen.frame, before_a_loss(tracked(self._last_step)))
            )
        return proposals

    def _found_again(self, sighting: Sighting) -> list[Proposal]:
        cut, self._lost, self._cut = self._cut, False, False
        frames = range(self._last_seen.frame + self._way, sighting.frame, self._way)
        if len(frames) > BRIEFLY:
            return []
        boxes = between_sightings(self._last_seen, sighting, self._extent, cut)
        return [Proposal(self._track, frame, box) for frame, box in zip(frames, boxes, strict=True) if box]
