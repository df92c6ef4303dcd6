"""One run of a tracker, on the tracking thread."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ect_gui.workers.frames import SECONDS_BETWEEN_PICTURES
from tracker.base import Tracker
from tracker.filling.fill import Gap, fill
from tracker.filling.follow import Leg, follow
from tracker.filling.results import Proposal, Tick
from tracker.progress import Progress
from tracker.registry import TrackerChoice
from tracker.snapshot import Part, Snapshot
from tracker.video import Video

# When no picture follows the run, only the panels show its snapshots.
_SECONDS_BETWEEN_PANELS = 1 / 5


class View(NamedTuple):
    """A frame to show. Its snapshot comes with it, so that an overlay lies on the picture it came from."""

    tick: Tick
    track: int | None = None
    snapshot: Snapshot | None = None


@dataclass(eq=False)
class Job:
    """The worker and the window meet here. Nothing is sent: the window looks when it is ready to."""

    video: Video
    choice: TrackerChoice
    legs: Sequence[Leg] = ()
    gaps: Sequence[Gap] = ()

    # Set by the window.
    pausing: bool = False
    # Whether the picture keeps up with the tracker.
    live: bool = False
    watched: int | None = None
    parts: Part = Part.NONE

    # Set by the worker. A loss is a track and a frame.
    proposals: deque[Proposal] = field(default_factory=deque)
    losses: list[tuple[int, int]] = field(default_factory=list)
    latest: View | None = None
    loading: bool = True
    device_name: str = ""
    frames_a_second: float = 0

    def __call__(self, progress: Progress) -> bool:
        """Returns whether the run reached its end."""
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
            track = self.watched if self.watched in tick.active else next(iter(tick.active), None)
            # The tracker forgets an object as soon as it is done with it, so that is the last chance.
            is_last = pausing or tick.lost or (track, tick.frame) in ends or tick.done == tick.total
            pause = SECONDS_BETWEEN_PICTURES if self.live else _SECONDS_BETWEEN_PANELS
            if not self.parts or track is None:
                self.latest = View(tick)
            elif is_last or (now - last_snapshot >= pause and tracker.has_snapshot_at_hand(track)):
                self.latest, last_snapshot = View(tick, track, tracker.snapshot(track, self.parts)), now
            times.append(now)
            if now > times[0]:
                self.frames_a_second = (len(times) - 1) / (now - times[0])
            progress(tick.done, tick.total)
            if pausing:
                return False
        return True
