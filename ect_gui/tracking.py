"""Tracking as the window sees it: a queue of requests, whose results go into the project as they come."""

import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ect_gui.document import Document
from ect_gui.requests import Fill, Follow, Reach, refill
from ect_gui.workers.frames import SECONDS_BETWEEN_PICTURES
from ect_gui.workers.tasks import Task, Tasks
from tracker.errors import Cancelled, GpuMemoryError
from tracker.labels import Project
from tracker.labels.storage import StorageError
from tracker.progress import Progress
from tracker.snapshot import Part

if TYPE_CHECKING:
    from ect_gui.active_run import ActiveRun

Result = TypeVar("Result")

# A few nudges in a row start one refill.
_SETTLE_MS = 200
# Seconds for which tracked boxes may wait to be written.
_LONGEST_UNWRITTEN = 0.5


class Tracking(QObject):
    started = Signal()
    stopped = Signal()
    snapshot_ready = Signal(int, object)
    # The error, and the request that would take the work up again.
    gpu_failed = Signal(object, object)

    def __init__(
        self, document: Document, tasks: Tasks, spawn: Callable[[Coroutine[Any, Any, None]], object]
    ):
        super().__init__(document)
        self.reach = Reach()
        self.parts_wanted: Callable[[], Part] = lambda: Part.NONE
        self.snapshot_run: int | None = None
        self.device_name = ""
        self.frames_a_second = 0.0
        self._document, self._tasks, self._spawn = document, tasks, spawn
        self._active: ActiveRun | None = None
        self._queue: list[Follow | Fill] = []
        self._computing: list[Task] = []
        self._collector = QTimer(self)
        self._collector.timeout.connect(self._collect)
        self._starter = QTimer(self, singleShot=True)
        self._starter.timeout.connect(self._start_next)
        document.indexed.connect(self._start_next)
        document.steered.connect(self._stop_following)
        document.corrected.connect(self.take_correction)
        document.closing.connect(self._abandon)
        document.choice_changed.connect(self._forget_speed)

    @property
    def running(self) -> bool:
        return self._active is not None or bool(self._queue)

    @property
    def is_live(self) -> bool:
        """Whether the picture is following a run."""
        return self._active is not None and self._active.job.live

    @property
    def asked_for(self) -> bool:
        """Whether any of the work was started by the user, as opposed to by a correction."""
        requests = [*self._queue, *([self._active.request] if self._active else [])]
        return any(not request.automatic for request in requests)

    def request(self, request: Follow | Fill) -> None:
        self._queue.append(request)
        self._start_next()

    def pause(self) -> None:
        """Stop after the frame in hand, so that the picture and the panels end on the same frame."""
        self._queue.clear()
        if self._active is None or self._active.job.latest is None:
            self.halt()
        else:
            self._active.job.pausing = True

    def halt(self) -> None:
        """Stop now, keeping what has been found."""
        self._queue.clear()
        self._collect()
        self._end(complete=False)

    async def compute(self, title: str, work: Callable[[Progress], Result]) -> Result:
        """Run other work that needs a tracker on the tracking thread, after any run."""
        task = Task(title)
        self._computing.append(task)
        try:
            return await self._tasks.run(task, work, self._tasks.tracking_thread)
        finally:
            self._computing.remove(task)

    def take_correction(self, track: int, frame: int) -> None:
        """Redo what a new keyframe has made out of date."""
        project, active = self._document.project, self._active
        assert project is not None
        request = active.request if active and track in active.request.tracks else None
        if active and isinstance(request, Follow) and not active.job.pausing:
            self._queue = [each for each in self._queue if list(each.tracks) != [track]]
            self._queue.append(replace(request, tracks=[track], start=frame))
        else:
            if isinstance(request, Fill):
                self._queue_fill(replace(request, tracks=[track]))
            before, after = (project.next_mark(track, frame, way) for way in (-1, 1))
            beside = range(before or 0, after or self._document.frame_count)
            if isinstance(request, Fill) or project.was_filled(track, beside):
                self._queue_fill(refill(track, frame))
        self._starter.start(_SETTLE_MS)

    def _queue_fill(self, request: Fill) -> None:
        for index, queued in enumerate(self._queue):
            if isinstance(queued, Fill) and queued.tracks == request.tracks:
                self._queue[index] = replace(queued, ranges=[*queued.ranges, *request.ranges])
                return
        self._queue.append(request)

    def _start_next(self) -> None:
        while self._queue and self._active is None and self._document.is_indexed:
            self._document.edit(self._start, self._queue.pop(0))
            if self._active is None:
                self.stopped.emit()

    def _start(self, project: Project, request: Follow | Fill) -> None:
        # The decoder's libraries come with it, and the window is shown before they load.
        from ect_gui.active_run import ActiveRun, NothingToDo

        try:
            active = ActiveRun(self._document, request)
        except NothingToDo:
            if request.automatic:
                return
            raise
        if active.job.live:
            self._document.steered.emit()
        self._active, self.snapshot_run = active, active.run.id
        self._make_way()
        self.started.emit()
        self._collector.start()
        self._collect()
        self._spawn(self._await(active))

    async def _await(self, active: "ActiveRun") -> None:
        complete = False
        try:
            complete = await self._tasks.run(active.task, active.job, self._tasks.tracking_thread)
        except GpuMemoryError as error:
            rest, view = active.request, active.job.latest
            if view is not None and isinstance(rest, Follow):
                rest = replace(rest, start=view.tick.frame)
            self._queue.clear()
            self.gpu_failed.emit(error, rest)
        except Exception as error:
            if active is self._active:
                self._queue.clear()
            if not isinstance(error, Cancelled):
                raise
        finally:
            active.job.video.close()
            if active is self._active:
                self._collect()
                self._end(complete)
                active.report_losses()

    def _collect(self) -> None:
        if (active := self._active) is None:
            return
        document, job = self._document, active.job
        job.watched, job.parts = document.selected, self.parts_wanted()
        began = time.perf_counter()
        try:
            view = active.collect()
        except StorageError as error:
            self._queue.clear()
            self._end(complete=False)
            document.storage_failed.emit(error, lambda: document.edit(active.write_the_rest))
            return
        # On a slow disk the picture advances less often, so that the window stays free most of the time.
        seconds = max(SECONDS_BETWEEN_PICTURES, min(4 * (time.perf_counter() - began), _LONGEST_UNWRITTEN))
        self._collector.setInterval(round(1000 * seconds))
        edited, active.tracks = active.tracks - active.run.live_tracks, active.run.live_tracks
        if view is not None:
            self.device_name, self.frames_a_second = job.device_name, job.frames_a_second
            if view.track in active.tracks:
                self.snapshot_ready.emit(view.track, view.snapshot)
        for track in edited & document.tracks.keys():
            if not any(track in queued.tracks for queued in self._queue):
                document.told.emit(f"{document.tracks[track].name} was edited, so its tracking stopped.")
        if not active.tracks:
            self._end(complete=False)

    def _end(self, complete: bool) -> None:
        active, self._active = self._active, None
        self._collector.stop()
        if active is not None:
            active.task.cancelled = True
            active.run.finish(complete)
        self.stopped.emit()
        if self._queue and not self._starter.isActive():
            self._starter.start(0)

    def _make_way(self) -> None:
        """Labelling comes before replays and comparisons, which share the thread."""
        for task in self._computing:
            task.cancelled = True

    def _forget_speed(self) -> None:
        self.device_name, self.frames_a_second = "", 0.0

    def _abandon(self) -> None:
        self.halt()
        self._make_way()

    def _stop_following(self) -> None:
        if self._active is not None:
            self._active.job.live = False
