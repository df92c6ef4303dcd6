"""Pictures by frame number, the same by whichever way they are reached."""

import operator
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Self

from tracker.box import Picture
from tracker.video.ahead import ahead
from tracker.video.cache import FrameCache, Prefetcher
from tracker.video.source import Source, Stored

# A move of up to this many frames is a step, which is likely to be repeated.
_LONGEST_STEP = 10
_PICTURES_AHEAD = 4


class Video:
    """Upright RGB pictures, H x W x 3. One thread uses it at a time; `reopen` gives one for another."""

    def __init__(self, path: Path, source: Source, sibling: "Video | None" = None) -> None:
        self.path = path
        self.width, self.height, self.fps = source.width, source.height, source.fps
        # A pixel's width over its height. Boxes are in stored pixels whatever it is.
        self.pixel_aspect = source.pixel_aspect
        self.fingerprint = source.fingerprint
        self._source = source
        self._cache: FrameCache = FrameCache(source.stored_bytes) if sibling is None else sibling._cache
        self._prefetcher = Prefetcher(source, self._cache)
        self._open: set[Video] = set() if sibling is None else sibling._open
        self._open.add(self)
        self._last: int | None = None

    def reopen(self) -> "Video":
        """Another view of the same video, which is read and closed on its own. It costs nothing."""
        return Video(self.path, self._source, self)

    def close(self) -> None:
        self._prefetcher.stop()
        self._open.discard(self)
        if not self._open:
            self._cache.clear()
            self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def indexed(self) -> bool:
        """Whether `len` and frames past the first can be had without waiting."""
        return self._source.indexed

    @property
    def notices(self) -> list[str]:
        """What the user should know of the video, as far as it has been indexed and decoded."""
        damaged = sorted(self._source.damaged)
        more = f", and so are {len(damaged) - 1} more" if len(damaged) > 1 else ""
        damage = [f"Frame {frame} of {self.path.name} is damaged{more}." for frame in damaged[:1]]
        return [*self._source.notices, *damage]

    def is_damaged(self, frame: int) -> bool:
        """Whether the frame, or one that it may build on, failed to decode. It is known once read."""
        return frame in self._source.damaged

    def timestamp(self, frame: int) -> float | None:
        """Seconds from frame 0, by the file's own clock; None for images."""
        return self._source.timestamp(frame)

    def frame_name(self, frame: int) -> str | None:
        """The image's file name; None for a video file."""
        return self._source.frame_name(frame)

    def __len__(self) -> int:
        return len(self._source)

    def __bool__(self) -> bool:
        """True, without the wait for the index that `len` would mean."""
        return True

    def __iter__(self) -> Iterator[Picture]:
        return self.read(range(len(self)))

    def __getitem__(self, frame: int) -> Picture:
        """One picture. Stepping either way has the frames beyond it decoded in the background."""
        frame = operator.index(frame)
        if frame == 0 and not self.indexed:
            return self._source.picture(self._source.first)
        frame = self._checked(frame + len(self) if -len(self) <= frame < 0 else frame)
        step = 0 if self._last is None else frame - self._last
        self._last = frame
        if (stored := self._prefetcher.wait_for(frame)) is None:
            self._prefetcher.stop()
            # Going back, the frames before this one are decoded on the way to it and wanted next.
            count = self._cache.chunk if -_LONGEST_STEP <= step < 0 else 1
            *_, stored = self._decode(range(max(frame + 1 - count, 0), frame + 1), Event(), keep=True)
        if 0 < abs(step) <= _LONGEST_STEP:
            self.prefetch(range(frame + 1, len(self)) if step > 0 else range(frame - 1, -1, -1))
        return self._source.picture(stored)

    def prefetch(self, frames: range) -> None:
        """Have the first few dozen of `frames` decoded in the background. It returns at once."""
        if self.indexed:
            self._prefetcher.fetch(frames)

    def read(self, frames: range) -> Generator[Picture, None, None]:
        """The pictures of `frames`, whatever its step, decoded on another thread as the caller works."""
        for frame in (*frames[:1], *frames[-1:]):
            self._checked(frame)
        stop = Event()
        return ahead(self._pictures(frames, stop), _PICTURES_AHEAD, stop)

    def _checked(self, frame: int) -> int:
        if not 0 <= frame < len(self):
            raise IndexError(f"{self.path.name} has frames 0 to {len(self) - 1}, not {frame}.")
        return frame

    def _pictures(self, frames: range, stop: Event) -> Generator[Picture, None, None]:
        # A short stretch is likely to be read again the other way; a long one would only empty the cache.
        keep = len(frames) <= 2 * self._cache.chunk
        if frames.step > 0:
            yield from map(self._source.picture, self._decode(frames, stop, keep))
            return
        size = self._cache.chunk
        chunks = (frames[start : start + size][::-1] for start in range(0, len(frames), size))
        with closing(ahead((list(self._decode(chunk, stop, keep)) for chunk in chunks), 1, stop)) as decoded:
            for chunk in decoded:
                while chunk:
                    yield self._source.picture(chunk.pop())

    def _decode(self, frames: range, stop: Event, keep: bool) -> Iterator[Stored]:
        """Ascending frames: from the cache as far as it has them, and the rest from the source."""
        while frames and (stored := self._cache.get(frames[0])) is not None:
            yield stored
            frames = frames[1:]
        if frames:
            for frame, stored in zip(frames, self._source.decode(frames, stop), strict=True):
                if keep:
                    self._cache.put(frame, stored)
                yield stored
