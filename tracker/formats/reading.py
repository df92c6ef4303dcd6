"""Imports."""

import csv
import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import UserError
from tracker.formats.detection import detect_format, main_file
from tracker.formats.footage import Footage
from tracker.formats.incoming import Incoming, Malformed, Member
from tracker.formats.output import PROJECT_SUFFIX, PathLike, is_zip
from tracker.formats.table import READABLE, format_named
from tracker.formats.writing import check_frames
from tracker.labels.model import Labels
from tracker.progress import Progress, no_progress

if TYPE_CHECKING:
    from tracker.video import Video


class Imported(NamedTuple):
    labels: Labels
    # Sentences on what was passed over, or read in an unusual way.
    notes: list[str]


def read_labels(
    path: PathLike,
    format: str | None = None,
    video: "Video | None" = None,
    *,
    progress: Progress = no_progress,
) -> Imported:
    """Read a label file, a zip or folder that holds one, or a project. With no `format`, the content decides."""
    return read_with_footage(Path(path), format, video, progress)[0]


def read_with_footage(
    path: Path, format: str | None, video: "Video | None", progress: Progress
) -> tuple[Imported, Footage]:
    if not path.exists():
        raise UserError(f"There is no file {path}.")
    if not (path.is_file() or path.is_dir()):
        raise UserError(f"{path} is not an ordinary file.")
    if path.suffix.lower() == PROJECT_SUFFIX:
        imported, footage = Imported(resolve_name("tracker.labels:read_project")(path), []), Footage()
    else:
        imported, footage = _read_file(path, format, video, progress)
    if video is not None:
        check_frames(imported.labels, video)
        if footage.size not in (None, (video.width, video.height)):
            imported.notes.append(
                "The labels were made on pictures of {}x{}, but the video is {}x{}. "
                "The boxes were not scaled.".format(*footage.size or (), video.width, video.height)
            )
    return imported, footage


def _read_file(
    path: Path, format: str | None, video: "Video | None", progress: Progress
) -> tuple[Imported, Footage]:
    if format is not None:
        format_named(format, READABLE, "read")
    incoming = Incoming(path, video, progress)
    try:
        with ExitStack() as stack:
            root: Member = zipfile.Path(stack.enter_context(zipfile.ZipFile(path))) if is_zip(path) else path
            incoming.file = main_file(root) if is_zip(path) or path.is_dir() else root
            chosen = format_named(format or detect_format(incoming), READABLE, "read")
            resolve_name(f"{__package__}.{chosen.reader}")(incoming)
    except (Malformed, csv.Error, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UserError(f"{_where(path, incoming)}: {str(error).rstrip('.')}.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from error
    labels = incoming.labels()
    if not labels.tracks:
        incoming.notes.say("The file has no boxes.")
    return Imported(labels, list(incoming.notes)), incoming.footage


def _where(path: Path, incoming: Incoming) -> str:
    inner = None if incoming.file.name == path.name else incoming.file.name
    place = f"line {incoming.place}" if isinstance(incoming.place, int) else incoming.place
    return ", ".join(filter(None, [str(path), inner, place]))
