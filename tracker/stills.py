"""Pictures to learn from, taken from a folder of pictures and videos."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tracker.box import Picture
from tracker.errors import UserError
from tracker.suffixes import FOOTAGE_SUFFIXES, IMAGE_SUFFIXES
from tracker.video import open_video
from tracker.video.folder import read_image

_FRAMES_A_VIDEO = 20


def still_files(folder: Path) -> list[Path]:
    """The pictures and videos in and below a folder, or the one file named."""
    if not folder.exists():
        raise UserError(f"{folder} does not exist.")
    found = sorted(folder.rglob("*")) if folder.is_dir() else [folder]
    files = [path for path in found if path.suffix.lower() in FOOTAGE_SUFFIXES and path.name[0] != "."]
    if not files:
        raise UserError(f"{folder} holds no pictures or videos.")
    return files


def stills(path: Path, longest: int) -> Iterator[Picture]:
    """A picture, or evenly spaced frames of a video, shrunk to at most `longest` pixels."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        yield _shrunk(_decoded(path, cv2.IMREAD_COLOR_RGB), longest)
        return
    with open_video(path) as video:
        for picture in video.read(range(0, len(video), -(-len(video) // _FRAMES_A_VIDEO))):
            yield _shrunk(picture, longest)


def cut_outs(folder: Path, longest: int) -> list[Picture]:
    """The folder's PNG files that have transparency, as RGBA, trimmed and `longest` pixels long."""
    pictures = (_decoded(path, cv2.IMREAD_UNCHANGED) for path in still_files(folder) if path.suffix == ".png")
    usable = [
        p for p in pictures if p.dtype == np.uint8 and p.shape[2:] == (4,) and (p[..., 3] > 127).mean() > 0.1
    ]
    if not usable:
        raise UserError(f"{folder} holds no PNG files with a transparent background.")
    return [_trimmed(cv2.cvtColor(picture, cv2.COLOR_BGRA2RGBA), longest) for picture in usable]


def _trimmed(picture: np.ndarray, longest: int) -> Picture:
    x, y, w, h = cv2.boundingRect(picture[..., 3] // 128)
    piece = picture[y : y + h, x : x + w].astype(np.float32)
    piece[..., :3] *= piece[..., 3:] / 255
    size = [max(round(side * longest / max(w, h)), 16) for side in (w, h)]
    piece = np.pad(cv2.resize(piece, size, interpolation=cv2.INTER_AREA), ((1, 1), (1, 1), (0, 0)))
    # Colour is spread past the outline: a fringe there would give a pasted object away.
    piece[..., :3] += 0.01 * (spread := cv2.blur(piece, (9, 9)))[..., :3]
    piece[..., :3] *= 255 / (piece[..., 3:] + 0.01 * spread[..., 3:] + 1e-6)
    return piece.clip(0, 255).astype(np.uint8)


def _decoded(path: Path, flags: int) -> Picture:
    if (picture := read_image(path, flags)) is None:
        raise UserError(f"{path} is not a picture that can be read.")
    return picture


def _shrunk(picture: Picture, longest: int) -> Picture:
    scale = min(longest / max(picture.shape[:2]), 1)
    size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
