"""The project file, open for writing. Every change is one transaction, so there is nothing to save."""

import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.errors import UserError
from tracker.labels import schema, storage
from tracker.labels.history import Change, Journal, Step
from tracker.labels.model import Labels
from tracker.labels.reader import SUFFIX, ProjectReader

if TYPE_CHECKING:
    from tracker.video import Video


def project_path(video_path: str | os.PathLike[str]) -> Path:
    """The project of `clip.mp4` is `clip.mp4.ect`, beside it."""
    return Path(os.path.abspath(video_path) + SUFFIX)  # noqa: PTH100 (a link's project lies beside the link)


def read_project(path: str | os.PathLike[str]) -> Labels:
    """All of a project's labels as they are at one moment, even while a window has it open."""
    path = Path(path)
    with storage.explained(path), closing(sqlite3.connect(":memory:")) as copy:
        # A writer waits for readers, so it is given only the time of one quick copy to wait.
        with Project.read(path) as reader:
            reader.db.backup(copy, name="project")
        if copy.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise storage.damaged(path)
        return ProjectReader(copy, path).labels()


class Project(ProjectReader):
    """Change it through `tracker.labels.edits` and `tracker.labels.runs`."""

    def __init__(self, db: sqlite3.Connection, path: Path, lock: storage.WriterLock, is_new: bool) -> None:
        super().__init__(db, path)
        self.journal = Journal(db)
        self.done: list[Step] = []
        self.undone: list[Step] = []
        # Counts the edits that disturbed each track. A result made from an older count is stale.
        self.revisions: Counter[int] = Counter()
        self.on_change: Callable[[Change], None] = lambda change: None
        # Set while a run is open: the number of steps that came before it, which cannot be undone meanwhile.
        self.steps_before_run: int | None = None
        self._lock = lock
        self._is_new = is_new
        self._writing = threading.Lock()
        self._step_ids = count(1)

    @classmethod
    def open(cls, path: str | os.PathLike[str], video: "Video | None" = None) -> Self:
        """Open a project as its one writer. With a video, check that it is the project's, or create one."""
        path = Path(path).absolute()
        if video is None or path.exists():
            _check_exists(path)
        with storage.explained(path), ExitStack() as on_failure:
            lock = storage.WriterLock(path)
            on_failure.callback(lock.release)
            db = on_failure.enter_context(closing(storage.connect()))
            storage.attach(db, path)
            if is_new := video is not None and storage.is_blank(db):
                db.executescript(schema.CREATE)
            storage.check_format(db, path, thoroughly=True)
            project = cls(db, path, lock, is_new)
            if video is not None:
                if project.tracks:
                    project.check_video(video)
                project.link(video)
            on_failure.pop_all()
        return project

    @staticmethod
    def read(path: str | os.PathLike[str]) -> ProjectReader:
        """Open a project only to read, beside any writer."""
        path = Path(path).absolute()
        _check_exists(path)
        with storage.explained(path), ExitStack() as on_failure:
            db = on_failure.enter_context(closing(storage.connect()))
            storage.attach(db, path)
            storage.check_format(db, path, thoroughly=False)
            db.execute("PRAGMA query_only = ON")
            reader = ProjectReader(db, path)
            on_failure.pop_all()
        return reader

    def close(self) -> None:
        """A project that was created and never used leaves no file behind."""
        super().close()
        if self._is_new and not self.tracks and not self.attributes:
            with suppress(OSError):
                self.path.unlink()
        self._lock.release()

    def link(self, video: "Video") -> None:
        """Make this the project's video, whatever it was before."""
        place = project_path(video.path).with_suffix("")
        same_drive = place.drive == self.path.drive
        facts = {
            "video": str(place),
            "relative": Path(os.path.relpath(place, self.path.parent)).as_posix() if same_drive else None,
            "fingerprint": video.fingerprint,
        }
        if any(self._meta(key) != value for key, value in facts.items()):
            with self.transaction():
                rows = [(key, json.dumps(value)) for key, value in facts.items()]
                self.db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def move_to(self, path: Path, video: "Video") -> None:
        """Go on in a copy at another place, with the undo history. The old file stays as it is."""
        path = path.absolute()
        with ExitStack() as on_failure:
            lock = storage.WriterLock(path)
            on_failure.callback(lock.release)
            self.copy_to(path)
            on_failure.pop_all()
        self.journal.unwatch()
        self.db.execute("DETACH project")
        storage.attach(self.db, path)
        self.journal.watch()
        self._lock.release()
        self._lock, self.path = lock, path
        self.link(video)

    @contextmanager
    def transaction(self, step: int = 0) -> Iterator[None]:
        """All or nothing, and on disk when it ends. The journal files its changes under `step`."""
        if not self._writing.acquire(blocking=False):
            raise UserError("Another change is still being written; try again when it has ended.")
        try:
            with storage.explained(self.path):
                self.db.execute("BEGIN")
                self.journal.record(step)
                yield
                self.db.execute("COMMIT")
        finally:
            self.db.rollback()
            self._writing.release()

    def new_step(self, title: str, disturbs: bool = True) -> Step:
        return Step(next(self._step_ids), title, disturbs)

    @contextmanager
    def editing(self, title: str, disturbs: bool = True) -> Iterator[None]:
        """Make the statements inside one undo step. One that changes nothing leaves no step."""
        step = self.new_step(title, disturbs)
        with self.transaction(step.id):
            yield
            if change := self.journal.change(step.id):
                self.journal.forget([each.id for each in self.undone])
        if change:
            self.undone.clear()
            self.done.append(step)
            self.announce(change, disturbs)

    @property
    def can_undo(self) -> bool:
        return len(self.done) > (self.steps_before_run or 0)

    def undo(self) -> Change:
        return self._reverse(self.done, self.undone) if self.can_undo else Change()

    def redo(self) -> Change:
        return self._reverse(self.undone, self.done) if self.undone else Change()

    def announce(self, change: Change, disturbs: bool) -> None:
        if change.tracks:
            self._load_tracks()
        for track in change.boxes:
            self._approvals.pop(track, None)
            self.revisions[track] += disturbs
        self.on_change(change)

    def _reverse(self, source: list[Step], target: list[Step]) -> Change:
        reverse = replace(source[-1], id=next(self._step_ids))
        with self.transaction():
            change = self.journal.change(source[-1].id)
            self.journal.swap(source[-1].id, reverse.id)
        source.pop()
        target.append(reverse)
        self.announce(change, reverse.disturbs)
        return change


def _check_exists(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"There is no project file {path}.")
