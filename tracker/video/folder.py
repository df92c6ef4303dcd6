"""A folder of images as a video."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import cast

import cv2
import numpy as np

from tracker.box import Picture
from tracker.errors import Cancelled, UserError
from tracker.suffixes import IMAGE_SUFFIXES
from tracker.video.source import fingerprint_of


def images_in(folder: Path) -> list[Path]:
    """The folder's images in natural order, so that 2 comes before 10."""
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_file() and not entry.name.startswith(".")]
    paths = (folder / name for name in sorted(names, key=_natural))
    images = [path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES]
    if not images:
        raise UserError(f"The folder {folder} holds no images.")
    return images


def _natural(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", name.rpartition(".")[0].casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def read_image(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> Picture | None:
    """Upright by its EXIF orientation; None if it cannot be decoded."""
    try:
        return cast(Picture | None, cv2.imdecode(np.fromfile(path, np.uint8), flags))
    except cv2.error:
        return None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error


class ImageFolder:
    # Images have no clock; this is the rate at which they play.
    fps = 25.0
    pixel_aspect = 1.0
    indexed = True

    def __init__(self, images: list[Path]) -> None:
        self._images = [path.absolute() for path in images]
        self.damaged: set[int] = set()
        self.notices: list[str] = []
        sample = next((picture for picture in map(read_image, images) if picture is not None), None)
        if sample is None:
            raise UserError(f"{images[0]} is not an image that can be read.")
        self.height, self.width = sample.shape[:2]
        self.stored_bytes = sample.nbytes
        self.first = self._read(0)
        self.fingerprint = f"{fingerprint_of(images[n] for n in (0, len(images) // 2, -1))}-{len(images)}"

    def __len__(self) -> int:
        return len(self._images)

    def decode(self, frames: range, stop: Event) -> Iterator[Picture]:
        for frame in frames:
            if stop.is_set():
                raise Cancelled
            yield self._read(frame)

    def _read(self, frame: int) -> Picture:
        image = read_image(self._images[frame])
        if image is not None and image.shape[:2] == (self.height, self.width):
            return image
        picture = np.zeros((self.height, self.width, 3), np.uint8)
        if image is None:
            self.damaged.add(frame)
            return picture
        # Scaling would make the boxes wrong for the image's file.
        picture[: image.shape[0], : image.shape[1]] = image[: self.height, : self.width]
        self.notices = self.notices or [
            f"{self._images[frame].name} is not {self.width}x{self.height} like the first image; "
            "images of other sizes are cut or padded at the right and the bottom."
        ]
        return picture

    def picture(self, stored: Picture) -> Picture:
        return stored.copy()

    def timestamp(self, frame: int) -> None:
        return None

    def frame_name(self, frame: int) -> str:
        return self._images[frame].name

    def close(self) -> None:
        """No file is held open."""
