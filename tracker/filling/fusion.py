"""Two passes over a gap, one from each keyframe, made into one track that meets both."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.base import Status, Step
from tracker.box import Box, iou
from tracker.filling.absence import Sighting, between_sightings
from tracker.labels.model import Annotation, Doubt, Source

Array = NDArray[np.float64]

K = dict(arrived=0.3, size=0, tau=30, smooth=0, agree=0.35, power=1.0, cpow=2.0, lin=0.0, fail=0.3)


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
    """A pass, corrected by what the far keyframe shows: for each frame its state, and how far to believe it."""

    states: Array
    belief: Array
    confidence: Array
    arrival: float


def account_of(run: Pass, goal: Box) -> Account:
    """A pass that reaches the far keyframe has its error there spread back along it. One that misses
    failed somewhere, most likely where it was least sure, and is believed only up to there."""
    states = _states(run.boxes)
    arrival = float(iou(run.boxes[-1], goal)) * (not run.lost[-1])
    doubt = (1 - run.confidence) ** 2 + 0.02
    doubt[0] = 0
    passed = np.cumsum(doubt) / doubt.sum()
    error = _states(np.array([goal]))[0] - states[-1]
    if arrival >= K["arrived"]:
        # The centre's error is a share of the size, which may have changed on the way.
        error = error * np.hstack([np.exp(states[:, 2:] - states[-1, 2:]), np.ones((len(states), 2))])
        states = states + error * ((passed + np.linspace(0, 1, len(passed)))[:, None] / 2)
        belief = np.ones(len(states))
    else:
        belief = (1 - passed) ** 2 * K["fail"] * 2
    return Account(states, belief * ~run.lost, run.confidence, arrival)


def fuse(forward: Pass, backward: Pass, extent: tuple[int, int]) -> list[Annotation | None]:
    """A box, or absence, for each frame between the keyframes."""
    first, last = Box(*forward.boxes[0]), Box(*backward.boxes[0])
    one, other = account_of(forward, last), account_of(backward, first)
    two = Account(other.states[::-1], other.belief[::-1], other.confidence[::-1], other.arrival)
    along = np.linspace(0, 1, len(one.states))
    agreement = iou(_boxes(one.states), _boxes(two.states)) * (one.belief > 0) * (two.belief > 0)
    weights = np.array(
        [
            one.belief * (1.05 - along) ** K["power"] * (one.confidence + 0.05) ** K["cpow"],
            two.belief * (along + 0.05) ** K["power"] * (two.confidence + 0.05) ** K["cpow"],
        ]
    )
    # Halfway between two different objects there is none, so passes that disagree are not averaged.
    weights **= np.where(agreement < K["agree"], 4, 1)
    share = weights[1] / (weights.sum(0) + 1e-30)
    states = one.states + share[:, None] * (two.states - one.states)
    states[[0, -1]] = _states(np.array([first, last]))
    seen = np.maximum(one.belief, two.belief) > 0.02
    seen[[0, -1]] = True
    boxes = _boxes(_steadied(states, seen))

    confidence, doubts = _assessed(one, two, agreement, share)
    fused: list[Annotation | None] = [
        Annotation(Box(*box), Source.TRACKED, sure, doubt=doubt)
        for box, sure, doubt in zip(boxes.tolist(), confidence.tolist(), doubts, strict=True)
    ]
    for start, stop in _runs(~seen):
        around = slice(start - 1, stop + 1)
        cut = bool(forward.cut[around].any() or backward.cut[::-1][around].any())
        hidden = (forward.lost & backward.lost[::-1])[around].any()
        ends = (Sighting(index, Box(*boxes[index].tolist())) for index in (start - 1, stop))
        fused[start:stop] = between_sightings(
            *ends, extent, cut, Doubt.HIDDEN if hidden else Doubt.BOTH_FAILED
        )
        for index in (start - 1, stop) if fused[start] is None else ():
            # Frames without a box cannot be listed for review, so their neighbours stand for them.
            if neighbour := fused[index]:
                fused[index] = neighbour._replace(confidence=min(neighbour.confidence, 0.1), doubt=Doubt.LOST)
    return fused[1:-1]


def _steadied(states: Array, seen: NDArray[np.bool_]) -> Array:
    """Near keyframes, their sizes say more than the tracker's."""
    count = len(states)
    straight = np.linspace(states[0], states[-1], count)
    frames = np.arange(count)
    bridged = np.stack([np.interp(frames, frames[seen], each[seen]) for each in (states - straight).T], 1)
    from_keyframes = frames * frames[::-1] / (count - 1)
    bridged[:, 2:] = (
        _smoothed(bridged[:, 2:], 1.5) * (1 - K["size"] * np.exp(-from_keyframes / K["tau"]))[:, None]
    )
    if K["smooth"]:
        bridged[:, :2] = _smoothed(bridged[:, :2], K["smooth"]) * (1 - K["lin"])
    return straight + bridged


def _assessed(one: Account, two: Account, agreement: Array, share: Array) -> tuple[Array, list[Doubt | None]]:
    """How likely each box is to be right, and the reason where that is low."""
    detected = one.confidence + share * (two.confidence - one.confidence)
    arrival = one.arrival + share * (two.arrival - one.arrival)
    frames = np.arange(len(share))
    nearness = np.exp(-np.minimum(frames, frames[::-1]) / 4)
    confidence = 1 / (1 + np.exp(-(5 * agreement + 2 * detected + 2 * arrival + 4 * nearness - 4)))
    arrived = int(one.arrival >= K["arrived"]) + int(two.arrival >= K["arrived"])
    apart = (Doubt.BOTH_FAILED, Doubt.ONE_PASS, Doubt.DISAGREE)[arrived]
    doubts = [
        None if sure > 0.8 else apart if overlap < 0.7 else Doubt.WEAK
        for sure, overlap in zip(confidence, agreement, strict=True)
    ]
    return confidence, doubts


def _smoothed(columns: Array, frames: float) -> Array:
    return np.asarray(
        cv2.GaussianBlur(columns, (1, 0), sigmaX=1, sigmaY=frames, borderType=cv2.BORDER_CONSTANT), float
    )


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
