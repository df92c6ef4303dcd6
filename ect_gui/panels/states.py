"""The tracker's state on any frame: as it arrived from a run, or recomputed by replaying the run."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from ect_gui.panels.view import Showing
from tracker.box import iou
from tracker.filling.follow import Leg
from tracker.labels.model import Source
from tracker.labels.runs import RunRecord, recorded_run
from tracker.lessons.history import History, Kept, Subject
from tracker.lessons.replay import frames_of, frames_within, replay
from tracker.progress import Progress
from tracker.snapshot import Part, Snapshot

if TYPE_CHECKING:
    from ect_gui.window import Window

# A replay also keeps this many frames before and after the one asked for, so that stepping needs no other.
_KEPT = 90
# A frame farther into its run than this is recomputed only on request.
_LONGEST_UNASKED = 1000
_NEAR = 20
_NO_RECORD = "This box came from a file or from another object, so its run cannot be replayed."


class _Replay(NamedTuple):
    task: asyncio.Task[None]
    subject: Subject
    frames: range


class States(QObject):
    arrived = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._document, self._tracking = window, window.document, window.tracking
        self._replaying: _Replay | None = None
        self._forget()
        self._document.opened.connect(self._forget)
        self._document.labels_changed.connect(self._note_edit)
        self._document.steered.connect(self._note_steering)
        self._tracking.started.connect(self._note_run)
        self._tracking.snapshot_ready.connect(self._take_live)

    def _forget(self) -> None:
        self.history = History()
        self._latest: tuple[Subject, Snapshot] | None = None
        self._last_read: tuple[tuple[int, int], RunRecord | None] | None = None
        self._watching = False
        self._runs_since_opening: set[int | None] = set()
        self._tried: tuple[Subject, int] | None = None

    def _note_run(self) -> None:
        self._runs_since_opening.add(self._tracking.snapshot_run)
        self._latest, self._watching = None, True

    def _note_steering(self) -> None:
        self._watching = False

    def _note_edit(self) -> None:
        self._last_read = None
        if not self._tracking.running:
            self._latest = None

    def _take_live(self, track: int, snapshot: Snapshot) -> None:
        assert self._tracking.snapshot_run is not None
        self._latest = Subject(self._tracking.snapshot_run, track), snapshot
        self.history.add(self._latest[0], Kept(snapshot, self._tracking.parts_wanted()))
        self.arrived.emit()

    def record(self, frame: int) -> RunRecord | None:
        """The run that made the selected object's box, set to use the device that is chosen now."""
        project, track = self._document.project, self._document.selected
        if project is None or track is None:
            return None
        # Every panel and overlay asks for the same one, and a long track's record is slow to read.
        if self._last_read is None or self._last_read[0] != (track, frame):
            self._last_read = (track, frame), recorded_run(project, track, frame)
        record = self._last_read[1]
        return record and replace(record, choice=replace(record.choice, device=self._document.choice.device))

    def exactly(self, frame: int, parts: Part) -> Snapshot | None:
        if self._is_latest(frame):
            assert self._latest
            return self.history.nearest(self._latest[0], frame, parts)
        record = self.record(frame)
        return self.history.nearest(_subject(record), frame, parts) if record else None

    def _is_latest(self, frame: int) -> bool:
        """The frame on which an object was lost has a state, though no box and so no record."""
        if self._latest is None:
            return False
        return self._latest[1].frame == frame and self._document.selected in (None, self._latest[0].track)

    def showing(self, parts: Part) -> Showing:
        """For the selected object on the current frame; during a run that is being watched, its newest."""
        frame, annotation = self._document.frame, self._document.annotation
        live = self._tracking.running and self._watching
        if self._latest and (live or self._is_latest(frame)):
            subject, newest = self._latest
            if snapshot := self.history.nearest(subject, newest.frame, parts):
                return Showing(snapshot, self.history.trend(subject), f"Frame {snapshot.frame}")
        if live:
            return Showing(message="Starting the tracker…")
        if (record := self.record(frame)) is None or annotation is None:
            is_tracked = annotation is not None and annotation.source is Source.TRACKED
            return Showing(message=_NO_RECORD if is_tracked else "")
        subject = _subject(record)
        if (snapshot := self.history.nearest(subject, frame, parts, _NEAR)) is None:
            if self._is_coming(subject, frame) or self._is_cheap(record, frame):
                return Showing(message=f"Recomputing frame {frame}…")
            message = f"Replay the run to see the tracker's state on frame {frame}."
            return Showing(message=message, can_recompute=not self._tracking.running)
        if snapshot.frame != frame:
            caption = f"Nearest: frame {snapshot.frame}"
        elif not isinstance(record.plan, Leg):
            caption = f"Frame {frame}, one pass"
        else:
            # Another device or release may not repeat the run.
            caption = f"Frame {frame}" + (
                ", replay differs" if iou(snapshot.box, annotation.box) < 0.8 else ""
            )
        return Showing(snapshot, self.history.trend(subject), caption)

    def _is_coming(self, subject: Subject, frame: int) -> bool:
        replaying = self._replaying
        return bool(
            replaying
            and not replaying.task.done()
            and replaying.subject == subject
            and frame in replaying.frames
        )

    def _is_cheap(self, record: RunRecord, frame: int) -> bool:
        """Whether to replay without being asked. One that was cancelled or failed is not tried again."""
        return (
            record.id in self._runs_since_opening
            and not self._tracking.running
            and frames_of(record.plan).index(frame) < _LONGEST_UNASKED
            and self._tried != (_subject(record), frame)
        )

    def recompute(self, parts: Part, asked: bool) -> None:
        """Replay the run up to the current frame, unless its state is at hand."""
        frame, record = self._document.frame, self.record(self._document.frame)
        if record is None or self.exactly(frame, parts) or self._is_coming(_subject(record), frame):
            return
        if asked or self._is_cheap(record, frame):
            if self._replaying:
                self._replaying.task.cancel()
            self._tried = _subject(record), frame
            assert self._document.project
            span = self._document.project.span(record.plan.track)
            frames = frames_within(
                record.plan, range(max(frame - _KEPT, span.start), min(frame + _KEPT, span.stop))
            )
            task = self._window.spawn(self._replay(record, frames))
            task.add_done_callback(lambda _: self.arrived.emit())
            self._replaying = _Replay(task, _subject(record), frames)

    async def _replay(self, record: RunRecord, frames: range) -> None:
        source, history, loop = self._document.video, self.history, asyncio.get_running_loop()
        if source is None:
            return

        def keep(snapshot: Snapshot) -> None:
            history.add(_subject(record), Kept(snapshot, Part.ALL))
            if snapshot.frame == self._document.frame:
                self.arrived.emit()

        def work(progress: Progress) -> None:
            with source.reopen() as video:
                for moment in replay(
                    video, record.choice.create(progress), record.plan, frames, progress=progress
                ):
                    loop.call_soon_threadsafe(keep, moment.snapshot)

        await self._tracking.compute("Recomputing the panels", work)
        self._runs_since_opening.add(record.id)


def _subject(record: RunRecord) -> Subject:
    return Subject(record.id, record.plan.track)
