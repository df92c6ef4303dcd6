"""Frames and crops as image files."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import groupby
from pathlib import Path

from tracker.box import Box, Picture
from tracker.formats.outgoing import Outgoing
from tracker.formats.shapes import clipped

_QUALITY = 95
# Pictures waiting to be encoded; this bounds the memory.
_WAITING = 8


def frame_stem(frame: int) -> str:
    return f"frame_{frame:06d}"


def labelled_pictures(out: Outgoing) -> Iterator[tuple[int, Picture]]:
    assert out.video is not None
    step, done = out.selection.every, 0
    for _, group in groupby(enumerate(out.frames), key=lambda item: item[1] - item[0] * step):
        run = [frame for _, frame in group]
        with closing(out.video.read(range(run[0], run[-1] + 1, step))) as pictures:
            for frame, picture in zip(run, pictures, strict=True):
                out.progress(done, len(out.frames))
                done += 1
                if out.video.is_damaged(frame):
                    out.notes.count("Frames left out because they cannot be decoded")
                else:
                    yield frame, picture


def save_frames(out: Outgoing, folder: str) -> list[int]:
    """Write each labelled frame into `folder`, and return those written."""
    frames = []

    def named() -> Iterator[tuple[Path, Picture]]:
        for frame, picture in labelled_pictures(out):
            frames.append(frame)
            yield out.place(f"{folder}/{frame_stem(frame)}.jpg"), picture

    save_pictures(named())
    return frames


def save_pictures(pictures: Iterator[tuple[Path, Picture]]) -> None:
    """Encode on other threads while this one decodes."""
    waiting: deque[Future[None]] = deque()
    with ThreadPoolExecutor(4) as pool:
        for path, picture in pictures:
            waiting.append(pool.submit(_save, path, picture))
            if len(waiting) > _WAITING:
                waiting.popleft().result()
        for future in waiting:
            future.result()


def _save(path: Path, picture: Picture) -> None:
    import cv2

    # imwrite neither reports why it failed nor takes every path.
    _, data = cv2.imencode(
        ".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, _QUALITY]
    )
    path.write_bytes(data.tobytes())


def on_picture(out: Outgoing, box: Box) -> Box | None:
    """The part of the box that the picture shows, with a note if that is not all of it."""
    (width, height), (x, y, w, h) = out.size, box
    if min(x, y, width - x - w, height - y - h) >= 0:
        return box
    part = clipped(box, width, height)
    out.notes.count("Boxes clipped to the picture" if part else "Boxes left out, being off the picture")
    return part
