"""Videos and image folders, by frame number."""

import os
from pathlib import Path

from tracker.errors import UserError
from tracker.suffixes import IMAGE_SUFFIXES
from tracker.video.file import VideoFile
from tracker.video.folder import ImageFolder, images_in
from tracker.video.video import Video

__all__ = ["Video", "open_video"]


def open_video(path: str | os.PathLike[str]) -> Video:
    """Open a local video file, a folder of images or one image. It returns once frame 0 is decoded."""
    path = Path(path)
    try:
        if path.is_dir():
            return Video(path, ImageFolder(images_in(path)))
        if not path.is_file():
            raise UserError(f"There is no video file or image folder at {path}.")
        if path.stat().st_size == 0:
            raise UserError(f"{path} is empty.")
        return Video(path, ImageFolder([path]) if path.suffix.lower() in IMAGE_SUFFIXES else VideoFile(path))
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
