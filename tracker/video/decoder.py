"""Exact seeking. Packets are recognised and counted, so a frame's number never depends on the way to it."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from threading import Event

import av
from av.video.frame import PictureType

from tracker.errors import Cancelled
from tracker.video.container import BARE_STREAMS, decode_tagged, open_stream, packets_of
from tracker.video.index import NO_TIME, FrameIndex

# In these, no frame depends on one that says it is no reference, so a seek can pass over those.
_SKIPPING_CODECS = ("h264", "mpeg2video")
# Decoding on through this many packets is cheaper than a seek.
_NEAR = 8
# After damage a frame can come out late, behind as many others as a decoder can hold.
_MOST_LATE = 16

Decoded = tuple[int, av.VideoFrame]


class Decoder:
    """One reading position in a file, for one thread at a time."""

    def __init__(self, path: Path, index: FrameIndex) -> None:
        self._path, self._index = path, index
        self._threaded = True
        self._open()

    def _open(self) -> None:
        self._container, self._stream = open_stream(self._path, self._threaded)
        self._stand_at(0, packets_of(self._container, self._stream))

    def _stand_at(self, number: int, packets: Iterator[av.Packet]) -> None:
        self._packets, self._start, self._next_packet = packets, number, number
        self._ready: dict[int, av.VideoFrame] = {}
        self._ended = False
        # Some keyframes only begin a gradual refresh, which may leave traces of what it started from.
        self._whole = number == 0
        # Frames under this number have gone by, or were passed over.
        self._passed = 0
        self._last: Decoded | None = None

    def close(self) -> None:
        self._container.close()

    def packets_to(self, frame: int) -> int | None:
        """About how many packets lie between here and the frame; None if it is better to seek."""
        start = self._index.start_for(frame)
        if frame < self._passed or not self._start <= start <= self._next_packet + _NEAR:
            return None
        return int(self._index.order[frame]) - self._next_packet

    def get(self, frame: int, stop: Event) -> Decoded | None:
        """The frame and its number. If it cannot be decoded, the next that can, or failing that the last."""
        if self.packets_to(frame) is None:
            self._seek(self._index.start_for(frame))
        found = self._decode_to(frame, stop)
        if (found is None or found[0] != frame or not self._whole) and not self._came_carefully_to(frame):
            # A keyframe may not be all that it claims, and threads lose good frames beside a bad one.
            self.close()
            self._threaded = False
            self._open()
            self._seek(self._index.start_for(frame, earlier=1))
            found = self._decode_to(frame, stop, skipping=False)
        return found

    def _came_carefully_to(self, frame: int) -> bool:
        return not self._threaded and self._start <= self._index.start_for(frame, earlier=1)

    def _decode_to(self, frame: int, stop: Event, skipping: bool = True) -> Decoded | None:
        self._passed = frame
        while True:
            for number in [number for number in self._ready if number < frame]:
                self._last = number, self._ready.pop(number)
            if frame in self._ready or len(self._ready) > _MOST_LATE or self._ended:
                return min(self._ready.items(), default=self._last)
            if stop.is_set():
                raise Cancelled
            self._decode_packet(frame if skipping else 0)

    def _decode_packet(self, wanted_from: int) -> None:
        frame_of, codec = self._index.frame_of, self._stream.codec_context
        number = self._next_packet
        packet = next(self._packets, None) if number < len(frame_of) else None
        self._next_packet += 1
        self._ended = packet is None
        if packet is not None and codec.name in _SKIPPING_CODECS:
            codec.skip_frame = "NONREF" if 0 <= frame_of[number] < wanted_from else "DEFAULT"
        for decoded in decode_tagged(self._stream, packet, number) or ():
            self._whole |= decoded.pts == self._start and decoded.pict_type == PictureType.I
            if decoded.pts is not None and frame_of[decoded.pts] >= 0:
                self._ready[int(frame_of[decoded.pts])] = decoded

    def _seek(self, target: int) -> None:
        """Stand just before a packet. A seek that overshoots is tried again from further back."""
        aim, back = target, 1
        while aim > 0:
            if self._land(aim, target):
                return
            aim, back = target - back, back * 4
        self.close()
        self._open()
        for _ in range(target):
            next(self._packets, None)
        self._stand_at(target, self._packets)

    def _land(self, aim: int, target: int) -> bool:
        row = self._index.packets[aim]
        by_byte = self._container.format.name in BARE_STREAMS
        offset = int(row["position"] if by_byte else row["pts"] if row["pts"] != NO_TIME else row["dts"])
        if offset == (-1 if by_byte else NO_TIME):
            return False
        try:
            self._container.seek(offset, stream=self._stream, unsupported_byte_offset=by_byte)
        except av.FFmpegError:
            return False
        packets = packets_of(self._container, self._stream)
        number = None
        for packet in packets:
            number = self._index.identify(packet) if number is None else number + 1
            if number is not None and number >= target:
                self._stand_at(number, chain([packet], packets))
                return number == target
        return False
