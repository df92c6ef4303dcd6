"""Some of a video's frames, in any direction and at any size, as a video of their own."""

from collections.abc import Iterator
from contextlib import closing
from threading import Event
from typing import cast

import cv2

from tracker.box import Picture
from tracker.errors import Cancelled
from tracker.video.video import Video


def excerpt(video: Video, frames: range, size: tuple[int, int]) -> Video:
    """A video whose frame n is `frames[n]`, with this width and height. It is closed on its own."""
    if frames == range(len(video)) and size == (video.width, video.height):
        return video.reopen()
    return Video(video.path, _Excerpt(video.reopen(), frames, size))


class _Excerpt:
    indexed = True

    def __init__(self, video: Video, frames: range, size: tuple[int, int]) -> None:
        self._video, self._frames = video, frames
        self.width, self.height = size
        self.fps, self.pixel_aspect = video.fps / abs(frames.step), video.pixel_aspect
        self.fingerprint = f"{video.fingerprint} {frames} {size}"
        self.first = self._sized(video[frames[0]])
        self.stored_bytes = self.first.nbytes
        self.damaged: set[int] = set()

    @property
    def notices(self) -> list[str]:
        return self._video.notices

    def __len__(self) -> int:
        return len(self._frames)

    def decode(self, frames: range, stop: Event) -> Iterator[Picture]:
        with closing(self._video.read(self._frames[frames.start : frames.stop : frames.step])) as pictures:
            for picture in pictures:
                if stop.is_set():
                    raise Cancelled
                yield self._sized(picture)

    def _sized(self, picture: Picture) -> Picture:
        return cast(Picture, cv2.resize(picture, (self.width, self.height), interpolation=cv2.INTER_AREA))

    def picture(self, stored: Picture) -> Picture:
        return stored.copy()

    def timestamp(self, frame: int) -> float | None:
        return self._video.timestamp(self._frames[frame])

    def frame_name(self, frame: int) -> str | None:
        return self._video.frame_name(self._frames[frame])

    def close(self) -> None:
        self._video.close()
