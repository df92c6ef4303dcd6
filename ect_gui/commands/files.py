"""Opening videos and projects, and what to do when either is not where or what it should be."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import tracker
from ect_gui.views import dialogs
from tracker.box import Box
from tracker.errors import Cancelled, UserError
from tracker.labels import Project, project_path
from tracker.labels.reader import SUFFIX, DifferentVideo
from tracker.labels.storage import StorageError
from tracker.progress import Progress
from tracker.suffixes import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from ect_gui.window import Window
    from tracker.video import Video

Opened = TypeVar("Opened")

_VIDEOS = " ".join(f"*{suffix}" for suffix in VIDEO_SUFFIXES)
_LABEL_FILES = (".csv", ".xml", ".txt", ".json", ".zip")
_PROJECTS = f"Projects (*{SUFFIX})"


async def choose_and_open(window: "Window") -> None:
    kinds = f"Videos and projects ({_VIDEOS} *{SUFFIX});;All files (*)"
    if path := await dialogs.choose_file(window, "Open", window.preferences.last_folder, kinds):
        await window.open(path)


async def choose_folder(window: "Window") -> None:
    if path := await dialogs.choose_folder(window, "Open Image Folder", window.preferences.last_folder):
        await window.open(path)


async def take_drop(window: "Window", path: Path) -> None:
    if window.document.video is not None and path.suffix.lower() in _LABEL_FILES:
        from ect_gui.exchange.importing import import_file

        await import_file(window, path)
    else:
        await window.open(path)


async def open_scene(window: "Window", name: str = "demo") -> None:
    """Open a generated clip with its first box drawn."""

    def make(progress: Progress) -> tuple[Path, Box]:
        from tracker.scenes import scene_truth, scene_video

        return scene_video(name, progress), scene_truth(name).box(0)

    path, box = await window.run_task("Making the scene", make)
    await window.open(path)
    if not window.document.tracks:
        window.document.add_object(0, box)


async def open_path(window: "Window", path: Path) -> None:
    """Open a video or a project. If that fails, what was open stays open."""
    path, current = path.absolute(), window.document.project
    is_project = path.suffix.lower() == SUFFIX
    file = path if is_project else window.preferences.project_of(path)
    if current is not None and current.path.resolve() == file.resolve():
        return
    source = await _video_of(window, file) if is_project else path
    while True:
        video = await _load(window, tracker.open_video, source)
        with ExitStack() as on_failure:
            on_failure.callback(video.close)
            try:
                project = await _load(window, Project.open, file, video)
            except DifferentVideo as error:
                source, file = await _settle_difference(window, error, video, file)
            except StorageError as error:
                file = await _copy_elsewhere(window, error, video, file)
            else:
                on_failure.pop_all()
                break
    window.document.open(video, project)
    window.preferences.note_opened(video.path, project.path)


async def _load(window: "Window", opener: Callable[..., Opened], path: Path, *more: object) -> Opened:
    return await window.run_task(f"Opening {path.name}", lambda _: opener(path, *more))


async def _video_of(window: "Window", file: Path) -> Path:
    with Project.read(file) as reader:
        known = reader.video_path
    if known.exists():
        return known
    choices = ["Locate the Video…", "Locate an Image Folder…"]
    answer = await dialogs.ask(window, f"The video of {file.name} is no longer at {known}.", choices)
    if answer is None:
        raise Cancelled
    return await _locate(window, file, folder=answer == choices[1])


async def _locate(window: "Window", file: Path, folder: bool) -> Path:
    choose = dialogs.choose_folder if folder else dialogs.choose_file
    if found := await choose(window, "Locate the Video", file.parent):
        return found
    raise Cancelled


async def _settle_difference(
    window: "Window", error: UserError, video: "Video", file: Path
) -> tuple[Path, Path]:
    """The video and the project to try next."""
    choices = ["Locate the Right Video…", "Start a New Project…", "Use the Labels Anyway"]
    answer = await dialogs.ask(window, f"{error} Its boxes may not fit these frames.", choices)
    if answer == choices[0]:
        return await _locate(window, file, video.path.is_dir()), file
    if answer == choices[1]:
        new = await _choose_place(window, file.with_name(f"{video.path.name}-new{SUFFIX}"))
        window.preferences.keep_project_at(video.path, new)
        return video.path, new
    if answer is None:
        raise Cancelled
    with Project.open(file) as project:
        project.link(video)
    return video.path, file


async def _copy_elsewhere(window: "Window", error: UserError, video: "Video", file: Path) -> Path:
    new = await _ask_for_place(window, str(error), file)
    if file.exists() and file.stat().st_size:
        with Project.read(file) as reader:
            reader.copy_to(new)
    window.preferences.keep_project_at(video.path, new)
    return new


async def rescue(window: "Window", error: UserError, retry: Callable[[], object]) -> None:
    """A change could not be written: move the project to where it can be, and make the change there."""
    project, video = window.document.project, window.document.video
    while project is not None and video is not None:
        try:
            new = await _ask_for_place(
                window, f"{error} Your work up to the last change is safe.", project.path
            )
            window.tracking.halt()
            project.move_to(new, video)
        except UserError as again:
            error = again
        else:
            window.preferences.keep_project_at(video.path, new)
            window.tell(f"The project is now kept in {new}.")
            retry()
            return


async def _ask_for_place(window: "Window", problem: str, file: Path) -> Path:
    if not await dialogs.ask(window, problem, ["Choose Another Place…"]):
        raise Cancelled
    return await _choose_place(window, Path.home() / file.name)


async def _choose_place(window: "Window", suggestion: Path) -> Path:
    chosen = await dialogs.choose_file(window, "Keep the Project In", suggestion, _PROJECTS, save=True)
    if chosen is None:
        raise Cancelled
    return chosen if chosen.suffix == SUFFIX else project_path(chosen)


def set_theme(window: "Window", name: str) -> None:
    window.preferences.theme = name
    window.apply_theme()


def has_theme(window: "Window", name: str) -> bool:
    return window.preferences.theme == name
