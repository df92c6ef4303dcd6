"""Imports."""

import csv
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from tracker.errors import UserError
from tracker.formats.detection import detect_format, main_file
from tracker.formats.footage import Footage
from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.output import PathLike, is_zip
from tracker.formats.table import FORMATS, READABLE, format_named
from tracker.formats.writing import check_frames
from tracker.labels import Project, read_project
from tracker.labels.model import Attribute, Labels
from tracker.labels.reader import SUFFIX as PROJECT_SUFFIX
from tracker.labels.reader import DifferentVideo
from tracker.progress import Progress, no_progress
from tracker.video import Video, open_video


class Imported(NamedTuple):
    labels: Labels
    # Sentences on what was passed over, or read in an unusual way.
    notes: list[str]


def read_labels(
    path: PathLike,
    format: str | None = None,
    video: Video | None = None,
    *,
    attributes: Sequence[Attribute] = (),
    progress: Progress = no_progress,
) -> Imported:
    """Read a project, a label file, or a zip or folder with one. With no `format`, the content decides.

    `attributes` are those of the project that the labels will join, for files that do not declare theirs.
    """
    return read_with_footage(Path(path), format, video, attributes, progress)[0]


def read_with_footage(
    path: Path, format: str | None, video: Video | None, attributes: Sequence[Attribute], progress: Progress
) -> tuple[Imported, Footage]:
    if format is not None:
        format_named(format, READABLE, "read")
    if not (path.is_file() or path.is_dir()):
        raise UserError(f"There is no file {path}.")
    incoming = Incoming(path.absolute(), video, progress)
    incoming.attributes = {attribute.name: attribute for attribute in attributes}
    labels = _read_project(path, incoming) if _is_project(path) else _read_file(path, format, incoming)
    footage = incoming.footage.credible()
    if not labels.tracks:
        incoming.notes.say("The file has no boxes.")
    if video is not None:
        check_frames(labels, video)
        if (size := footage.size) and size != (video.width, video.height):
            incoming.notes.say(
                f"The labels were made on pictures of {size[0]}x{size[1]}, but the video is "
                f"{video.width}x{video.height}. The boxes were not scaled."
            )
    return Imported(labels, list(incoming.notes)), footage


def video_of_project(path: Path) -> Path | None:
    """The video that `path` was made for, if it is a project and that video is at hand and unchanged."""
    if not _is_project(path):
        return None
    with Project.read(path) as project, suppress(UserError), open_video(project.video_path) as video:
        project.check_video(video)
        return video.path
    return None


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def _read_project(path: Path, incoming: Incoming) -> Labels:
    if incoming.video is not None:
        with Project.read(path) as project:
            try:
                project.check_video(incoming.video)
            except DifferentVideo as difference:
                # A copy at another quality is a fair reason to name another video.
                incoming.notes.say(str(difference))
    return read_project(path)


def _read_file(path: Path, format: str | None, incoming: Incoming) -> Labels:
    try:
        with ExitStack() as stack:
            if path.is_dir():
                incoming.file = main_file(path.absolute())
            elif is_zip(path):
                incoming.file = main_file(zipfile.Path(stack.enter_context(zipfile.ZipFile(path))))
            resolve_name(f"{__package__}.{FORMATS[format or detect_format(incoming)].reader}")(incoming)
    except (Malformed, csv.Error, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(f"{_where(path, incoming)}: {str(error).rstrip('.')}.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from error
    return incoming.labels()


def _where(path: Path, incoming: Incoming) -> str:
    inner = None if incoming.file.name == path.name else incoming.file.name
    place = f"line {incoming.place}" if isinstance(incoming.place, int) else incoming.place
    return ", ".join(filter(None, [str(path), inner, place]))
