"""Scenes as video files, made once and kept in the user's cache."""

from collections.abc import Iterator
from pathlib import Path

from tracker.box import Picture
from tracker.errors import UserError
from tracker.folders import cache_folder
from tracker.progress import Progress, no_progress
from tracker.scenes.catalogue import SCENES
from tracker.scenes.scene import Scene, Truth

# Part of each file's path. Raise it when a scene's pictures change, or old files would meet new truth.
EDITION = 1


def scene_named(name: str) -> Scene:
    if name not in SCENES:
        raise UserError(f"There is no scene {name!r}; choose one of {', '.join(SCENES)}.")
    return SCENES[name]


def scene_truth(name: str) -> Truth:
    return scene_named(name).truth


def scene_of(video: Path) -> str | None:
    """The name of the scene that this file holds, if it is one."""
    return video.stem if video.stem in SCENES and video.resolve() == _path(video.stem).resolve() else None


def scene_video(name: str, progress: Progress = no_progress) -> Path:
    from tracker.video.writing import write_video

    scene, path = scene_named(name), _path(name)

    def pictures() -> Iterator[Picture]:
        for frame, picture in enumerate(scene):
            progress(frame, len(scene))
            yield picture

    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path, pictures(), scene.fps)
    return path


def _path(name: str) -> Path:
    return cache_folder() / f"scenes-{EDITION}" / f"{name}.mp4"
