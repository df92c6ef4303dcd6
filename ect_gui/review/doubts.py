"""The doubtful stretches of the whole project, found on a thread and only for the tracks that changed."""

import asyncio
import heapq
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tracker.filling.review import DOUBTFUL_BELOW, Stretch, doubtful_stretches
from tracker.labels import Project
from tracker.labels.history import Change

if TYPE_CHECKING:
    from ect_gui.window import Window

# Nobody works through more at once, and others move up as these are dealt with.
MOST_LISTED = 500
_SHORTEST_REST = 0.2
# During a run, searching gets about a tenth of the time.
_REST_TO_WORK = 10


class Findings(NamedTuple):
    worst: list[Stretch]
    stretches: int
    checked: int
    boxes: int


class Doubts(QObject):
    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        # None until the open project has been searched once.
        self.findings: Findings | None = None
        self._document, self._tracking = window.document, window.tracking
        self._by_track: dict[int, Findings] = {}
        self._outdated: set[int] = set()
        self._is_current = False
        self._watched = False
        self._last_search = 0.0
        self._pool: ThreadPoolExecutor | None = None
        self._stop = Event()
        self._one_at_a_time = asyncio.Lock()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: window.spawn(self.refresh()))
        self._document.labels_changed.connect(self._note)
        self._document.opened.connect(lambda: self._note(Change(tracks=True)))
        self._tracking.stopped.connect(lambda: self.watch(self._watched))
        self._document.closing.connect(self._forget)

    def watch(self, watched: bool) -> None:
        """Nothing is computed unless it is watched or asked for."""
        self._watched = watched
        self._timer.start(0) if watched else self._timer.stop()

    async def refresh(self) -> None:
        """Bring `findings` up to date with the project as it is now."""
        async with self._one_at_a_time:
            project, stop = self._document.project, self._stop
            if project is None or self._is_current:
                return
            wanted = [key for key in project.tracks if key in self._outdated or key not in self._by_track]
            self._by_track = {
                k: v for k, v in self._by_track.items() if k in project.tracks and k not in wanted
            }
            self._outdated, self._is_current, started = set(), True, time.monotonic()
            self._pool = self._pool or ThreadPoolExecutor(1, "review")
            try:
                found = await asyncio.wrap_future(self._pool.submit(_search, project.path, wanted, stop))
            except BaseException:
                self._is_current = False
                raise
            if not stop.is_set():
                self._by_track |= found
                self._last_search = time.monotonic() - started
                self._gather()

    def _gather(self) -> None:
        tracks = self._document.tracks
        present = {key: found for key, found in self._by_track.items() if key in tracks}
        # A locked track can be neither corrected nor approved.
        open_to_change = [found for key, found in present.items() if not tracks[key].locked]
        ranked = heapq.merge(*(found.worst for found in open_to_change), key=lambda stretch: -stretch.cost)
        self.findings = Findings(
            list(islice(ranked, MOST_LISTED)),
            sum(found.stretches for found in open_to_change),
            sum(found.checked for found in present.values()),
            sum(found.boxes for found in present.values()),
        )
        self.changed.emit()

    def _note(self, change: Change) -> None:
        self._outdated.update(change.boxes)
        self._is_current = False
        if self._watched and not self._timer.isActive():
            rest = _REST_TO_WORK * self._last_search if self._tracking.running else 0
            self._timer.start(round(1000 * max(rest, _SHORTEST_REST)))

    def _forget(self) -> None:
        self._stop.set()
        if self._pool is not None:
            self._pool.shutdown()
        self._pool, self._stop, self._by_track = None, Event(), {}
        self.findings = None
        self.changed.emit()


def _search(path: Path, tracks: Collection[int], stop: Event) -> dict[int, Findings]:
    found = {}
    with Project.read(path) as project:
        for track in tracks:
            if stop.is_set():
                break
            stretches = doubtful_stretches(project.unchecked(DOUBTFUL_BELOW, track))
            found[track] = Findings(stretches[:MOST_LISTED], len(stretches), *project.approval(track))
    return found
