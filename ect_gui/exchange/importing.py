"""Labels from a file, added to the project as one undo step."""

from pathlib import Path
from typing import TYPE_CHECKING

from ect_gui.exchange.report import report
from ect_gui.views import dialogs
from tracker.errors import Cancelled
from tracker.formats import FORMATS, Imported, read_labels
from tracker.formats.detection import Ambiguous
from tracker.labels import edits
from tracker.progress import Progress

if TYPE_CHECKING:
    from ect_gui.window import Window

_FILTER = "Labels (*.csv *.tsv *.xml *.txt *.json *.zip *.ect);;All files (*)"


async def choose_and_import(window: "Window") -> None:
    if (video := window.document.video) and (
        path := await dialogs.choose_file(window, "Import Labels", video.path.parent, _FILTER)
    ):
        await import_file(window, path)


async def import_file(window: "Window", path: Path) -> None:
    try:
        labels, notes = await _read(window, path, None)
    except Ambiguous as doubt:
        formats = {FORMATS[name].title: name for name in doubt.formats}
        answer = await dialogs.ask(window, f"{doubt.question}. Which is it?", list(formats))
        if answer is None:
            return
        labels, notes = await _read(window, path, formats[answer])
    if not labels.tracks:
        report(window, "Import", f"Nothing was imported from {path.name}.", notes)
        return
    ids = await window.edit_in_background(f"Adding {path.name}", edits.import_labels, labels)
    window.document.select(ids[0])
    if renumbered := sum(key != track.id for key, track in zip(ids, labels.tracks, strict=True)):
        notes.append(f"Objects given a new id, because the project already had theirs: {renumbered:,}.")
    boxes = sum(len(track.boxes) for track in labels.tracks)
    amount = f"{boxes:,} box{'es' * (boxes != 1)} of {len(ids):,} object{'s' * (len(ids) != 1)}"
    report(window, "Import", f"Imported {amount} from {path.name}.", notes)


async def _read(window: "Window", path: Path, format: str | None) -> Imported:
    video, project = window.document.video, window.document.project
    if video is None or project is None:
        raise Cancelled
    attributes = list(project.attributes)

    def read(progress: Progress) -> Imported:
        with video.reopen() as own:
            return read_labels(path, format, own, attributes=attributes, progress=progress)

    imported = await window.run_task(f"Reading {path.name}", read)
    # These labels are not for another video that was opened meanwhile.
    if window.document.project is not project:
        raise Cancelled
    return imported
