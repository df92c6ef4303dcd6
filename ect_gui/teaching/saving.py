"""Saving a panel as a picture, and a run with its panels as a video."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QIODevice, QSaveFile
from PySide6.QtWidgets import QDockWidget

from ect_gui.panels import feed_of
from ect_gui.teaching.film import Film
from ect_gui.views import dialogs
from tracker.box import Picture
from tracker.errors import UserError
from tracker.lessons.replay import Moment, frames_within, replay
from tracker.progress import Progress
from tracker.snapshot import Part

if TYPE_CHECKING:
    from ect_gui.window import Window


async def _choose(window: "Window", title: str, name: str, kind: str) -> Path | None:
    """A file that is neither the footage nor among its frames. `name` ends with its suffix."""
    assert window.document.video
    footage, suffix = window.document.video.path, Path(name).suffix
    start = footage.with_name(f"{footage.stem}-{name}")
    if (path := await dialogs.choose_file(window, title, start, f"{kind} (*{suffix})", save=True)) is None:
        return None
    if path.suffix.lower() != suffix:
        path = path.with_name(path.name + suffix)
        if path.exists():
            raise UserError(f"{path} already exists; choose it by its whole name to replace it.")
    if footage.resolve() in (path.resolve(), path.resolve().parent):
        raise UserError(f"{path} would change the open video; choose another name or folder.")
    return path


async def save_panel(window: "Window", dock: QDockWidget) -> None:
    if not window.is_showing(dock):
        raise UserError(f"The panel “{dock.windowTitle()}” is hidden; show it from View > Panels first.")
    picture = dock.widget().grab()
    name = f"{dock.objectName()}-{window.document.frame}.png"
    if path := await _choose(window, "Save Panel as Picture", name, "PNG pictures"):
        file = QSaveFile(str(path))
        if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and picture.save(file, "PNG") and file.commit()):
            raise UserError(f"{path} cannot be written: {file.errorString()}.")
        window.tell(f"Saved {path.name}.")


async def save_run(window: "Window") -> None:
    """The run that made the current box, within the selected range or as far as the track goes."""
    from tracker.video.writing import write_video

    document, states = window.document, feed_of(window).states
    record = states.record(document.frame) or states.record(document.frame + 1)
    if record is None or document.video is None or document.project is None:
        raise UserError("To save a run, go to a frame where the selected object was tracked.")
    source, plan = document.video, record.plan
    if not (frames := frames_within(plan, document.range or document.project.span(plan.track))):
        raise UserError("The selected range has no frame of this run.")
    colour = document.tracks[plan.track].colour
    if (path := await _choose(window, "Save Run as Video", "run.mp4", "MP4 videos")) is None:
        return
    film, loop = Film(window, colour, source.pixel_aspect), asyncio.get_running_loop()

    async def shoot(moment: Moment) -> Picture:
        film.present(moment)
        await asyncio.sleep(0.001)
        return film.shoot(moment)

    def pictures(moments: Iterator[Moment], progress: Progress) -> Iterator[Picture]:
        """Widgets are drawn only on the window's thread, which may be waiting for this one to stop."""
        for done, moment in enumerate(moments):
            shot = asyncio.run_coroutine_threadsafe(shoot(moment), loop)
            try:
                while not wait([shot], timeout=0.1).done:
                    progress(done, len(frames))
                yield shot.result()
            finally:
                shot.cancel()

    def work(progress: Progress) -> None:
        with source.reopen() as video:
            moments = replay(video, record.choice.create(progress), plan, frames, ~Part.STAGES, progress)
            write_video(path, pictures(moments, progress), video.fps)

    try:
        await window.tracking.compute("Saving the run as a video", work)
    finally:
        film.deleteLater()
    window.tell(f"Saved {path.name}.")
