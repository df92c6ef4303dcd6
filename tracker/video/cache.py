"""Recently decoded frames, and a thread that decodes more of them before they are asked for."""

from collections import OrderedDict
from contextlib import suppress
from threading import Condition, Event, Lock, Thread

from tracker.errors import Cancelled, UserError
from tracker.video.source import Source, Stored

CACHE_BYTES = 400_000_000
_MOST_FRAMES = 240
_FEWEST_FRAMES = 3


class FrameCache:
    """Shared by a video and those reopened from it, from any threads."""

    def __init__(self, frame_bytes: int) -> None:
        self._capacity = min(max(CACHE_BYTES // frame_bytes, _FEWEST_FRAMES), _MOST_FRAMES)
        # It holds three chunks: the one being looked at, the next, and the one being decoded.
        self.chunk = self._capacity // 3
        self._frames: OrderedDict[int, Stored] = OrderedDict()
        self._lock = Lock()

    def get(self, frame: int) -> Stored | None:
        with self._lock:
            if frame in self._frames:
                self._frames.move_to_end(frame)
            return self._frames.get(frame)

    def put(self, frame: int, stored: Stored) -> None:
        with self._lock:
            self._frames[frame] = stored
            self._frames.move_to_end(frame)
            if len(self._frames) > self._capacity:
                self._frames.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._frames.clear()


class Prefetcher:
    """Fills the cache for one reader, a chunk at a time."""

    def __init__(self, source: Source, cache: FrameCache) -> None:
        self._source, self._cache = source, cache
        self._advanced = Condition()
        # What the thread has yet to decode.
        self._coming = range(0)
        self._stop = Event()
        self._thread: Thread | None = None

    def wait_for(self, frame: int) -> Stored | None:
        """The frame, if it is in the cache or on its way there."""
        with self._advanced:
            while (stored := self._cache.get(frame)) is None and frame in self._coming:
                self._advanced.wait()
        return stored

    def fetch(self, frames: range) -> None:
        """Start on a chunk from the first of `frames` that is missing, unless one is under way."""
        size = self._cache.chunk
        missing = next((frame for frame in frames[:size] if self._cache.get(frame) is None), None)
        if missing is None or self._coming or not 0 <= missing < len(self._source):
            return
        self.stop()
        chunk = range(missing, len(self._source) if frames.step > 0 else -1, frames.step)[:size]
        self._coming = chunk if chunk.step > 0 else chunk[::-1]
        self._stop = Event()
        self._thread = Thread(target=self._decode, name="video prefetch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread is not None:
            self._thread.join()

    def _decode(self) -> None:
        frames = self._coming
        try:
            # Whoever asks for a frame that cannot be read meets the error for themselves.
            with suppress(Cancelled, UserError):
                for frame, stored in zip(frames, self._source.decode(frames, self._stop), strict=True):
                    self._cache.put(frame, stored)
                    self._expect(self._coming[1:])
        finally:
            self._expect(range(0))

    def _expect(self, frames: range) -> None:
        with self._advanced:
            self._coming = frames
            self._advanced.notify_all()
