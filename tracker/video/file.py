"""A video file: frame 0 at once, the index in the background, and a decoder for each reader."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from threading import Event, Lock, Thread

import av

from tracker.box import Picture
from tracker.errors import UserError
from tracker.folders import cache_folder
from tracker.video.container import decode_tagged, open_stream, packets_of
from tracker.video.decoder import Decoder
from tracker.video.index import FrameIndex
from tracker.video.indexing import build_index
from tracker.video.pictures import Converter
from tracker.video.source import fingerprint_of

# Raise it when an index built by the code as it was must not be used again.
_INDEX_VERSION = 1
# A shorter video is indexed again in about the time that reading a kept index takes.
_FRAMES_WORTH_KEEPING = 500
_IDLE_DECODERS = 2
_USUAL_FPS = 25


class VideoFile:
    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        container, stream = open_stream(self._path)
        with container:
            packets = chain(packets_of(container, stream), [None])
            first = next((frame for p in packets for frame in decode_tagged(stream, p, 0) or ()), None)
            rates = stream.average_rate, stream.guessed_rate
            # A stream with no container has its rate only in the pictures' headers.
            if container.format.name in ("h264", "hevc"):
                rates = stream.codec_context.framerate, stream.guessed_rate
            self.fps = float(next(filter(None, rates), _USUAL_FPS))
            aspect = float(stream.sample_aspect_ratio or 1)
        if first is None:
            raise UserError(f"{path} holds no frame that can be decoded.")
        self.first = first
        self._convert = Converter(first)
        self.width, self.height = self._convert.width, self._convert.height
        self.pixel_aspect = 1 / aspect if self._convert.transposed else aspect
        self.stored_bytes = sum(plane.buffer_size for plane in first.planes)
        self.fingerprint = fingerprint_of([path])
        self.damaged = {0} if first.is_corrupt else set()
        self._broken: set[int] = set()
        self._idle: list[Decoder] = []
        self._lock = Lock()
        self._closed = Event()
        self._index: Future[FrameIndex] = Future()
        self._indexer = Thread(target=self._find_index, name="video index", daemon=True)
        self._indexer.start()

    def _find_index(self) -> None:
        try:
            name = f"{_INDEX_VERSION}-{av.__version__}-{self.fingerprint}-{self._path.stat().st_mtime_ns}.npz"
            kept = cache_folder() / "indexes" / name
            if (index := FrameIndex.load(kept)) is None:
                index = build_index(self._path, self.fps, self._closed)
                if len(index.order) >= _FRAMES_WORTH_KEEPING:
                    index.save(kept)
            self._index.set_result(index)
        except Exception as error:
            self._index.set_exception(error)

    @property
    def indexed(self) -> bool:
        return self._index.done()

    @property
    def notices(self) -> list[str]:
        if self.indexed and self._index.result().cut_short:
            return [f"{self._path.name} was cut short; it opens with the {len(self)} frames that it has."]
        return []

    def __len__(self) -> int:
        return len(self._index.result().order)

    def decode(self, frames: range, stop: Event) -> Iterator[av.VideoFrame]:
        index = self._index.result()
        with self._decoder_near(frames[0]) as decoder:
            for frame in frames:
                number, decoded = decoder.get(frame, stop) or (-1, self.first)
                packet = index.order[frame]
                if number != frame or decoded.is_corrupt:
                    self._broken.add(packet)
                    self.damaged.add(frame)
                # A frame that is predicted from a broken one decodes without complaint, and wrongly.
                elif self._broken and not self._broken.isdisjoint(range(index.start_for(frame), packet)):
                    self.damaged.add(frame)
                yield decoded

    @contextmanager
    def _decoder_near(self, frame: int) -> Iterator[Decoder]:
        with self._lock:
            near = {each: far for each in self._idle if (far := each.packets_to(frame)) is not None}
            decoder = min(near, key=near.__getitem__, default=next(iter(self._idle), None))
            if decoder is not None:
                self._idle.remove(decoder)
        decoder = decoder or Decoder(self._path, self._index.result())
        try:
            yield decoder
        except UserError:
            # It may have lost its file, and with it its count of the packets.
            decoder.close()
            decoder = None
            raise
        finally:
            with self._lock:
                self._idle += [decoder] if decoder else []
                self._keep_idle(0 if self._closed.is_set() else _IDLE_DECODERS)

    def _keep_idle(self, count: int) -> None:
        while len(self._idle) > count:
            self._idle.pop(0).close()

    def picture(self, stored: av.VideoFrame) -> Picture:
        return self._convert(stored)

    def timestamp(self, frame: int) -> float:
        return float(self._index.result().times[frame])

    def frame_name(self, frame: int) -> None:
        return None

    def close(self) -> None:
        self._closed.set()
        self._indexer.join()
        with self._lock:
            self._keep_idle(0)
