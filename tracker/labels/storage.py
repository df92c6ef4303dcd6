"""Opening the project file safely, and what its failures mean.

The file keeps SQLite's rollback journal, not a write-ahead log: between commits all of the work is in the
one file, which can then be copied, and it may lie on a network share.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tracker.errors import UserError
from tracker.labels import schema

_CANNOT_WRITE = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "it is read-only, or was moved",
    sqlite3.SQLITE_CANTOPEN: "its folder is missing or read-only",
    sqlite3.SQLITE_PERM: "its folder is read-only",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program is holding it",
}


class StorageError(UserError):
    """The project cannot be written where it is. Nothing was changed, and another place may work."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of the disk and of the file into sentences."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _CANNOT_WRITE:
            raise StorageError(f"The project {path} cannot be used: {_CANNOT_WRITE[code]}.") from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path) from error
        raise


def damaged(path: Path) -> UserError:
    return UserError(f"The project {path} is damaged or is not a project; it was left as it is.")


def connect() -> sqlite3.Connection:
    """A connection with no file. The project is attached, so it can move without losing the undo history."""
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def attach(db: sqlite3.Connection, path: Path) -> None:
    db.execute("ATTACH CAST(? AS TEXT) AS project", (os.fsencode(path.absolute()),))


def is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("PRAGMA project.page_count").fetchone()[0] == 0


def check_format(db: sqlite3.Connection, path: Path, thoroughly: bool) -> None:
    """Refuse anything but a whole project of a version that this release knows."""
    if db.execute("PRAGMA project.application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise damaged(path)
    version = db.execute("PRAGMA project.user_version").fetchone()[0]
    if version > schema.FORMAT_VERSION:
        raise UserError(
            f"The project {path} was made by a newer release (format {version}); update the program."
        )
    tables = {name for (name,) in db.execute("SELECT name FROM project.sqlite_master")}
    if not tables >= {"meta", "attributes", "tracks", "boxes", "runs"}:
        raise damaged(path)
    if thoroughly and db.execute("PRAGMA project.quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


class WriterLock:
    """Admits one writer to a project. The system releases it if the program dies.

    It is an empty database beside the project, held in an exclusive transaction: SQLite's locks work the
    same on every platform, and between two connections of one process.
    """

    def __init__(self, project: Path) -> None:
        self._path = Path(f"{project.resolve()}-lock")
        with explained(project):
            self._db = sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                self._db.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                self._db.close()
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise UserError(
                        f"The project {project} is open in another window or run; close it there first."
                    ) from None
                raise

    def release(self) -> None:
        self._db.close()
        with suppress(OSError):
            self._path.unlink()
