"""Outputs appear whole or not at all, and never in place of something precious."""

import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tracker.errors import UserError
from tracker.labels.reader import SUFFIX as PROJECT_SUFFIX
from tracker.progress import Progress, no_progress
from tracker.suffixes import FOOTAGE_SUFFIXES

PathLike = str | os.PathLike[str]


def check_output(
    path: PathLike, protected: Iterable[PathLike | None] = (), format: str | None = None
) -> None:
    """Raise `UserError` if `path` cannot be written, or would replace an input, a project or a folder."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == PROJECT_SUFFIX:
        raise UserError(f"{path} is a project's name, and an export never replaces a project.")
    if path.exists():
        if any(other and Path(other).exists() and path.samefile(other) for other in protected):
            raise UserError(f"{path} is one of the inputs; choose another name for the output.")
        if path.is_dir() and any(path.iterdir()):
            raise UserError(f"The folder {path} is not empty; name a new or an empty one.")
        if not (path.is_dir() or path.is_file()):
            raise UserError(f"{path} is not an ordinary file; choose another name for the output.")
        if suffix in FOOTAGE_SUFFIXES and (format or "video", suffix) != ("video", ".mp4"):
            raise UserError(f"{path} is a video or a picture; choose another name for the output.")
        if not os.access(path, os.W_OK):
            raise UserError(f"{path} cannot be written: it is read-only.")
    if not path.resolve().parent.is_dir():
        raise UserError(f"{path} cannot be written: there is no folder {path.parent}.")
    with _scratch_beside(path):
        pass


@contextmanager
def staged(path: Path, as_folder: bool, progress: Progress) -> Iterator[Path]:
    """A file or folder to write, which becomes `path` on success. A folder is packed if `path` is a zip."""
    with _scratch_beside(path) as scratch:
        draft = scratch / f"draft{path.suffix}"
        if as_folder:
            draft.mkdir()
        yield draft
        if as_folder and is_zip(path):
            draft = _packed(draft, scratch / "packed", progress)
        if draft.is_file():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, draft)
        target = path.resolve()
        if target.is_dir():
            # This fails, as it should, if something was put there meanwhile.
            target.rmdir()
        draft.replace(target)


def write_whole(path: Path, data: bytes) -> None:
    with staged(path, False, no_progress) as draft:
        draft.write_bytes(data)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=".ect-export-", dir=path.resolve().parent) as scratch:
            yield Path(scratch)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror or error}.") from error


def _packed(folder: Path, archive: Path, progress: Progress) -> Path:
    files = sorted(path for path in folder.rglob("*") if path.is_file() or not any(path.iterdir()))
    with zipfile.ZipFile(archive, "w", compresslevel=1) as packer:
        for done, file in enumerate(files):
            progress(done, len(files))
            method = zipfile.ZIP_STORED if file.suffix in FOOTAGE_SUFFIXES else zipfile.ZIP_DEFLATED
            packer.write(file, file.relative_to(folder), method)
    return archive
