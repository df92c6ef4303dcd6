"""The snapshots that were seen or recomputed, in bounded memory."""

from collections import OrderedDict
from dataclasses import is_dataclass
from typing import NamedTuple

import numpy as np

from tracker.snapshot import Floats, Part, Snapshot

MOST_BYTES = 128 << 20
# The mixture's weights over time are thinned to this many frames, for this many runs.
MOST_TREND_FRAMES = 2000
MOST_TRENDS = 50
_BYTES_AN_OBJECT = 200


class Subject(NamedTuple):
    """One track in one recorded run."""

    run: int
    track: int


class Kept(NamedTuple):
    snapshot: Snapshot
    # What was asked for, which tells a part that the tracker lacks from one that was not computed.
    parts: Part


class Trend:
    """The mixture's weights by frame. As a run grows, its frames are kept farther apart."""

    def __init__(self) -> None:
        self._weights: dict[int, tuple[int, Floats]] = {}
        self._spacing = 1

    def add(self, frame: int, weights: Floats) -> None:
        self._weights[frame // self._spacing] = (frame, weights)
        while len(self._weights) > MOST_TREND_FRAMES:
            self._spacing *= 2
            self._weights = {entry[0] // self._spacing: entry for entry in self._weights.values()}

    def table(self) -> tuple[list[int], Floats]:
        """Frames in order, and their weights as frames x components."""
        entries = [self._weights[slot] for slot in sorted(self._weights)]
        return [frame for frame, _ in entries], np.array([weights for _, weights in entries])


class History:
    """When it is full, the snapshot that was used longest ago goes."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._kept: OrderedDict[tuple[Subject, int], tuple[Kept, int]] = OrderedDict()
        self._trends: dict[Subject, Trend] = {}
        self.bytes = 0

    def add(self, subject: Subject, kept: Kept) -> None:
        snapshot = kept.snapshot
        self.bytes -= self._kept.pop((subject, snapshot.frame), (None, 0))[1]
        self._kept[subject, snapshot.frame] = (kept, size := _size(snapshot))
        self.bytes += size
        while self.bytes > self._most_bytes:
            self.bytes -= self._kept.popitem(last=False)[1][1]
        if snapshot.mixture is not None:
            self.trend(subject).add(snapshot.frame, snapshot.mixture.weights)

    def nearest(self, subject: Subject, frame: int, parts: Part, within: int = 0) -> Snapshot | None:
        """The snapshot of this frame that has these parts, or else the nearest `within` so many frames."""
        for offset in sorted(range(-within, within + 1), key=abs):
            entry = self._kept.get(key := (subject, frame + offset))
            if entry and parts in entry[0].parts:
                self._kept.move_to_end(key)
                return entry[0].snapshot
        return None

    def trend(self, subject: Subject) -> Trend:
        self._trends[subject] = self._trends.pop(subject, Trend())
        if len(self._trends) > MOST_TRENDS:
            del self._trends[next(iter(self._trends))]
        return self._trends[subject]


def _size(data: object) -> int:
    if isinstance(data, np.ndarray):
        # A view keeps the whole of its base alive.
        return _BYTES_AN_OBJECT + max(data.nbytes, getattr(data.base, "nbytes", 0))
    if is_dataclass(data):
        return _BYTES_AN_OBJECT + sum(map(_size, vars(data).values()))
    return sum(map(_size, data)) if isinstance(data, tuple) else 0
