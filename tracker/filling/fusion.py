"""Two passes over a gap, one from each keyframe, made into one track that meets both."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.base import Status, Step
from tracker.box import Box, iou
from tracker.filling.absence import Sighting, before_a_loss, between_sightings
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.labels.model import Annotation, Doubt, Source

Array = NDArray[np.float64]

# Overlaps: of a pass with the far keyframe, for it to have arrived; and of two passes on one object.
_ARRIVED = 0.3
_SAME_OBJECT = 0.35
# How far a pass that did not arrive is believed at its start, and the belief under which it says nothing.
_FAILED_BELIEF = 0.6
_NO_BELIEF = 0.02
_SIZE_SMOOTHING_FRAMES = 1.5


class Pass:
    """A tracker's steps from one keyframe to the other, both included, in 42 bytes a frame."""

    def __init__(self, start: Box, length: int) -> None:
        self.boxes = np.tile(np.array(start, float), (length, 1))
        self.confidence = np.ones(length)
        self.lost = np.zeros(length, bool)
        self.cut = np.zeros(length, bool)

    def record(self, index: int, step: Step) -> None:
        self.boxes[index], self.confidence[index] = step.box, step.confidence
        self.lost[index], self.cut[index] = step.status is Status.LOST, step.cut


@dataclass(frozen=True)
class Account:
    """A pass in the light of the far keyframe: for each frame its state, and how far to believe that."""

    states: Array
    belief: Array
    confidence: Array
    # Its say in the blend, which fades with the distance from its start.
    weight: Array
    arrival: float

    def reversed(self) -> "Account":
        return Account(
            self.states[::-1], self.belief[::-1], self.confidence[::-1], self.weight[::-1], self.arrival
        )


def account_of(run: Pass, goal: Box) -> Account:
    """A pass that reaches the far keyframe has its error there spread back along it. One that misses
    failed somewhere, most likely where it was least sure, and is believed only up to there."""
    states, along = _states(run.boxes), np.linspace(0, 1, len(run.boxes))
    arrival = float(iou(run.boxes[-1], goal)) * (not run.lost[-1])
    doubt = (1 - run.confidence) ** 2 + 0.02 * (along > 0)
    doubt_passed = np.cumsum(doubt) / doubt.sum()
    if arrival >= _ARRIVED:
        error = (_states(np.array([goal])) - states[-1]) * (doubt_passed + along)[:, None] / 2
        # The centre's error is a share of the size, which may have changed on the way.
        error[:, :2] *= np.exp(states[:, 2:] - states[-1, 2:])
        states, belief = states + error, 1.0 * ~run.lost
    else:
        belief = _FAILED_BELIEF * (1 - doubt_passed) ** 2 * ~run.lost
    weight = belief * (1.05 - along) ** 0.7 * (run.confidence + 0.05) ** 2
    return Account(states, belief, run.confidence, weight, arrival)


def fuse(forward: Pass, backward: Pass, extent: tuple[int, int]) -> list[Annotation | None]:
    """A box, or absence, for each frame between the keyframes."""
    first, last = Box(*forward.boxes[0]), Box(*backward.boxes[0])
    one, two = account_of(forward, last), account_of(backward, first).reversed()
    agreement = iou(_boxes(one.states), _boxes(two.states)) * (one.belief > 0) * (two.belief > 0)
    # Halfway between two different objects there is none, so passes that far apart are chosen between.
    weights = np.array([one.weight, two.weight]) ** np.where(agreement < _SAME_OBJECT, 4, 1)
    share = weights[1] / (weights.sum(0) + 1e-200)
    states = one.states + share[:, None] * (two.states - one.states)
    seen = np.maximum(one.belief, two.belief) > _NO_BELIEF
    states[[0, -1]], seen[[0, -1]] = _states(np.array([first, last])), True
    boxes = [Box(*box) for box in _boxes(_with_steady_sizes(states, seen)).tolist()]

    fused: list[Annotation | None] = [
        Annotation(box, Source.TRACKED, confidence, doubt=doubt)
        for box, (confidence, doubt) in zip(boxes, _assessed(one, two, agreement, share), strict=True)
    ]
    cuts, hidden = forward.cut | backward.cut[::-1], forward.lost & backward.lost[::-1]
    for start, stop in _runs(~seen):
        before, after = Sighting(start - 1, boxes[start - 1]), Sighting(stop, boxes[stop])
        doubt = Doubt.HIDDEN if hidden[start:stop].any() else Doubt.BOTH_FAILED
        fused[start:stop] = between_sightings(
            before, after, extent, bool(cuts[start - 1 : stop + 1].any()), doubt
        )
        for index in (start - 1, stop):
            if fused[start] is None and (neighbour := fused[index]):
                fused[index] = before_a_loss(neighbour)
    return fused[1:-1]


def _with_steady_sizes(states: Array, seen: NDArray[np.bool_]) -> Array:
    """Smooths how the sizes depart from a steady change between the keyframes. Centres are left sharp."""
    frames, straight = np.arange(len(states)), np.linspace(states[0, 2:], states[-1, 2:], len(states))
    departures = np.stack(
        [np.interp(frames, frames[seen], each[seen]) for each in (states[:, 2:] - straight).T], 1
    )
    smooth = cv2.GaussianBlur(
        departures, (1, 0), sigmaX=1, sigmaY=_SIZE_SMOOTHING_FRAMES, borderType=cv2.BORDER_CONSTANT
    )
    return np.hstack([states[:, :2], straight + smooth])


def _assessed(one: Account, two: Account, agreement: Array, share: Array) -> list[tuple[float, Doubt | None]]:
    """How likely each box is to be right, and the reason where that is low."""
    detected = one.confidence + share * (two.confidence - one.confidence)
    arrival = one.arrival + share * (two.arrival - one.arrival)
    frames = np.arange(len(share))
    beside_a_keyframe = np.exp(-np.minimum(frames, frames[::-1]) / 4)
    confidence = 1 / (1 + np.exp(5 - 5 * agreement - 2 * detected - 2 * arrival - 4 * beside_a_keyframe))
    arrived = (one.arrival >= _ARRIVED) + (two.arrival >= _ARRIVED)
    apart = (Doubt.BOTH_FAILED, Doubt.ONE_PASS, Doubt.DISAGREE)[arrived]
    return [
        (sure, None if sure >= DOUBTFUL_BELOW else apart if overlap < 0.7 else Doubt.WEAK)
        for sure, overlap in zip(confidence.tolist(), agreement.tolist(), strict=True)
    ]


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Start and stop of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _states(boxes: Array) -> Array:
    """Centres and the logarithms of sizes, in which errors add up."""
    return np.hstack([boxes[:, :2] + boxes[:, 2:] / 2, np.log(boxes[:, 2:].clip(1e-3))])


def _boxes(states: Array) -> Array:
    sizes = np.exp(states[:, 2:])
    return np.hstack([states[:, :2] - sizes / 2, sizes])
