"""Long work that the status bar shows and can cancel."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from tracker.errors import Cancelled
from tracker.progress import Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class Task:
    """Written by the worker and read by the window. Calling it reports progress."""

    title: str
    cancellable: bool = True
    done: int = 0
    total: int = 0
    cancelled: bool = False

    def __call__(self, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.done, self.total = done, total


class TrackingThread(QThread):
    """The one thread that runs trackers, since torch's modes and CUDA graphs belong to a thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((job, future))
        self.start()
        return future

    def stop(self) -> None:
        self._jobs.put(None)
        self.wait()

    def run(self) -> None:
        while self._serve():
            pass

    def _serve(self) -> bool:
        if (next_job := self._jobs.get()) is None:
            return False
        job, future = next_job
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
        return True


class Tasks(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.active: list[Task] = []
        self.tracking_thread = TrackingThread(self)
        self._pool = ThreadPoolExecutor(4, "task")

    async def run(
        self, task: Task, work: Callable[[Progress], Result], on: Executor | TrackingThread | None = None
    ) -> Result:
        def job() -> Result:
            task(0, 0)
            return work(task)

        self.active.append(task)
        self.changed.emit()
        try:
            return await asyncio.wrap_future((on or self._pool).submit(job))
        except asyncio.CancelledError:
            task.cancelled = True
            raise
        finally:
            self.active.remove(task)
            self.changed.emit()

    def stop(self) -> None:
        """Cancel everything and wait for the threads to end."""
        for task in self.active:
            task.cancelled = True
        self.tracking_thread.stop()
        self._pool.shutdown()
