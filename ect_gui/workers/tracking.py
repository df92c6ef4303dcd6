"""One run of a tracker, on the tracking thread."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from tracker.base import Tracker
from tracker.filling.fill import Gap, fill
from tracker.filling.follow import Leg, follow
from tracker.filling.results import Tick
from tracker.progress import Progress
from tracker.registry import TrackerChoice
from tracker.snapshot import Part
from tracker.video import Video

_SECONDS_BETWEEN_SNAPSHOTS = 0.2


@dataclass(eq=False)
class Job:
    """The worker and the window meet here. Nothing is sent: the window looks when it is ready to."""

    video: Video
    choice: TrackerChoice
    legs: Sequence[Leg] = ()
    gaps: Sequence[Gap] = ()

    # Set by the window.
    pausing: bool = False
    watched: int | None = None
    parts: Part = Part.NONE

    # Set by the worker. The queues hold proposals, (track, frame) of each loss, and (track, snapshot).
    proposals: deque[Any] = field(default_factory=deque)
    losses: deque[tuple[int, int]] = field(default_factory=deque)
    snapshots: deque[Any] = field(default_factory=lambda: deque(maxlen=4))
    latest: Tick | None = None
    loading: bool = True
    device_name: str = ""
    frames_a_second: float = 0

    def __call__(self, progress: Progress) -> bool:
        """Returns whether the run reached its end."""
        with self.video:
            tracker = self.choice.create(progress)
            self.device_name, self.loading = tracker.device_name, False
            progress(0, 0)
            ticks: Any = (
                fill(self.video, tracker, self.gaps)
                if self.gaps
                else follow(self.video, tracker, self.legs, stop_when_lost=True)
            )
            with closing(ticks):
                return self._watch(ticks, tracker, progress)

    def _watch(self, ticks: Iterator[Tick], tracker: Tracker, progress: Progress) -> bool:
        ends = {(leg.track, leg.stop) for leg in self.legs}
        times: deque[float] = deque(maxlen=60)
        last_snapshot = 0.0
        for tick in ticks:
            pausing, now = self.pausing, time.perf_counter()
            self.proposals.extend(tick.proposals)
            self.losses.extend((track, tick.frame) for track in tick.lost)
            if self.parts and tick.active:
                track = self.watched if self.watched in tick.active else tick.active[0]
                # The tracker forgets an object as soon as it is done with it, so that is the last chance.
                is_last = (
                    pausing or track in tick.lost or (track, tick.frame) in ends or tick.done == tick.total
                )
                if is_last or now - last_snapshot >= _SECONDS_BETWEEN_SNAPSHOTS:
                    self.snapshots.append((track, tracker.snapshot(track, self.parts)))
                    last_snapshot = now
            self.latest = tick
            times.append(now)
            if now > times[0]:
                self.frames_a_second = (len(times) - 1) / (now - times[0])
            progress(tick.done, tick.total)
            if pausing:
                return False
        return True


def drained(queue: deque[Any]) -> list[Any]:
    return [queue.popleft() for _ in range(len(queue))]
