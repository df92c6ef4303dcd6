"""What a run reports as it goes."""

from dataclasses import dataclass
from typing import NamedTuple

from tracker.base import Status, Step
from tracker.box import Picture
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.labels.model import Annotation, Doubt, Source


class Proposal(NamedTuple):
    """A box for a track's frame; None where the object is absent. It replaces an earlier proposal."""

    track: int
    frame: int
    annotation: Annotation | None


@dataclass(frozen=True)
class Tick:
    """One frame's worth of a run. Until the next tick, `tracker.snapshot(track)` works for `active`.

    Proposals may be for any frames: some are settled only when a later frame has been seen.
    """

    frame: int
    picture: Picture
    done: int
    total: int
    proposals: tuple[Proposal, ...] = ()
    active: tuple[int, ...] = ()
    # Tracks that were given up on this frame because their object is lost.
    lost: tuple[int, ...] = ()


def tracked(step: Step) -> Annotation:
    doubt = None if step.status is Status.TRACKED and step.confidence >= DOUBTFUL_BELOW else Doubt.WEAK
    return Annotation(step.box, Source.TRACKED, step.confidence, doubt=doubt)
