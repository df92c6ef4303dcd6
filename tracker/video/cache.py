"""Recently decoded frames, and a thread that decodes more of them before they are asked for."""

from collections import OrderedDict
from contextlib import suppress
from threading import Condition, Event, Thread

from tracker.errors import Cancelled, UserError
from tracker.video.source import Source, Stored

CACHE_BYTES = 400_000_000
_MOST_FRAMES = 240
_FEWEST_FRAMES = 3


class FrameCache:
    """Shared by a video and those reopened from it, from any threads."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.capacity = min(max(CACHE_BYTES // source.stored_bytes, _FEWEST_FRAMES), _MOST_FRAMES)
        # The cache holds three: the one being looked at, the next, and the one being decoded.
        self.chunk = self.capacity // 3
        self._frames: OrderedDict[int, Stored] = OrderedDict()
        self._changed = Condition()
        # What the thread has yet to decode.
        self._coming = range(0)
        self._stop = Event()
        self._thread: Thread | None = None

    def get(self, frame: int) -> Stored | None:
        with self._changed:
            if frame in self._frames:
                self._frames.move_to_end(frame)
            return self._frames.get(frame)

    def put(self, frame: int, stored: Stored) -> None:
        with self._changed:
            self._frames[frame] = stored
            self._frames.move_to_end(frame)
            if len(self._frames) > self.capacity:
                self._frames.popitem(last=False)

    def wait_for(self, frame: int) -> Stored | None:
        """The frame, if it is here or on its way."""
        with self._changed:
            self._changed.wait_for(lambda: frame in self._frames or frame not in self._coming)
            return self.get(frame)

    def fetch(self, frames: range) -> None:
        """Start decoding a chunk from the first of `frames` that is missing, unless one is under way."""
        with self._changed:
            missing = next((frame for frame in frames[: self.chunk] if self.get(frame) is None), None)
            if missing is None or self._coming:
                return
            far = min(max(missing + frames.step * (self.chunk - 1), 0), len(self._source) - 1)
            chunk = range(missing, far + (1 if frames.step > 0 else -1), frames.step)
            self._coming = chunk if chunk.step > 0 else chunk[::-1]
            self._stop = Event()
            self._thread = Thread(target=self._decode, name="video prefetch", daemon=True)
            self._thread.start()

    def _decode(self) -> None:
        frames = self._coming
        # Whoever asks for a frame that cannot be read meets the error for themselves.
        try:
            with suppress(Cancelled, UserError):
                for frame, stored in zip(frames, self._source.decode(frames, self._stop), strict=True):
                    with self._changed:
                        self.put(frame, stored)
                        self._changed.notify_all()
        finally:
            with self._changed:
                self._coming = range(0)
                self._changed.notify_all()

    def stop_fetching(self) -> None:
        with self._changed:
            self._stop.set()
            thread = self._thread
        if thread is not None:
            thread.join()

    def clear(self) -> None:
        self.stop_fetching()
        with self._changed:
            self._frames.clear()
