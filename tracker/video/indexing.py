"""Building the frame index: from timestamps where they tell the truth, and else by decoding."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from threading import Event

import av
import numpy as np
from numpy.typing import NDArray

from tracker.errors import Cancelled
from tracker.video.container import BARE_STREAMS, decode_tagged, open_stream, packets_of
from tracker.video.index import NO_TIME, PACKET, FrameIndex, mark_of
from tracker.video.truncation import is_cut_short

# This many packets after the first keyframe are decoded, to check the timestamps against the decoder.
_CHECKED_PACKETS = 24
# Each of these formats' pictures is drawn over all that came before, whatever its packet says.
_CUMULATIVE_CODECS = ("gif", "apng")
# An MPEG-4 packet this small may be a placeholder that shows nothing.
_PLACEHOLDER_BYTES = 8
_START_CODE = b"\0\0\1"
_SLICE_TYPES = (1, 5)
_HEADER_BYTES = 256

Numbers = NDArray[np.int64]


def build_index(path: Path, fps: float, stop: Event) -> FrameIndex:
    container, stream = open_stream(path)
    with container:
        codec, reorders = stream.codec_context.name, stream.codec_context.has_b_frames
        # These hold decoding times or none, so their presentation times are FFmpeg's guesses.
        guessed = container.format.name in ("avi", "h264", "hevc", "vvc") and codec != "mpeg4"
        broadcast = container.format.name in BARE_STREAMS
        tick = float(stream.time_base or 0)
        rows = (_describe(packet, codec) for packet in _until(stop, packets_of(container, stream)))
        packets = np.fromiter(rows, PACKET)
    cut_short = is_cut_short(path) or bool(packets["corrupt"][-1])
    if packets["corrupt"][-1] and len(packets) > 1:
        packets = packets[:-1]
    if codec in _CUMULATIVE_CODECS:
        packets["key"][1:] = False

    order = _order_by_time(packets)
    if order is None and not reorders:
        order = np.flatnonzero(packets["shown"])
    if (reorders and guessed) or (codec == "mpeg4" and packets["size"].min() <= _PLACEHOLDER_BYTES):
        order = None
    if order is not None:
        order = _checked(order, packets, path, broadcast, stop)
    if order is None:
        order = _order_by_decoding(path, len(packets), stop)
    return FrameIndex(packets, order, _times(packets, order, tick, fps), cut_short)


def _until(stop: Event, packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    for packet in packets:
        if stop.is_set():
            raise Cancelled
        yield packet


def _describe(packet: av.Packet, codec: str) -> tuple[int, ...]:
    # VP8 sends reference pictures that are never shown, with this bit of the frame tag clear.
    hidden = packet.is_discard or (codec == "vp8" and not memoryview(packet)[0] & 0x10)
    position, pts, dts = packet.pos, packet.pts, packet.dts
    return (
        -1 if position is None else position,
        mark_of(packet),
        packet.size,
        NO_TIME if pts is None else pts,
        NO_TIME if dts is None else dts,
        packet.is_keyframe,
        not hidden,
        packet.is_corrupt,
    )


def _order_by_time(packets: NDArray[np.void]) -> Numbers | None:
    """Packets in order of presentation. Where recordings were joined, the clock starts again."""
    shown = np.flatnonzero(packets["shown"])
    pts, dts = packets["pts"][shown], packets["dts"][shown]
    if (pts == NO_TIME).any():
        return None
    recording = np.cumsum(np.r_[False, (dts[1:] < dts[:-1]) & (dts[1:] != NO_TIME)])
    ranks = np.lexsort((pts, recording))
    tied = (np.diff(pts[ranks]) == 0) & (np.diff(recording[ranks]) == 0)
    return None if tied.any() else shown[ranks]


def _checked(
    order: Numbers, packets: NDArray[np.void], path: Path, broadcast: bool, stop: Event
) -> Numbers | None:
    """`order` if the decoder agrees with its beginning, less what cannot be shown at the start."""
    first_key = int(packets["key"].argmax())
    count = min(max(first_key, int(order[0])) + _CHECKED_PACKETS, len(packets))
    decoded, refused = _decoded(path, count, stop)
    # A broadcast may be joined anywhere. Any other file whose first packet is refused is damaged.
    if broadcast or 0 not in refused:
        order = order[int(np.isin(order, [first_key, *decoded[:1]]).argmax()) :]
    # Damage is no fault of the timestamps, and they are what keeps the frames' numbers through it.
    damaged = any(number in order for number in refused)
    return order if damaged or order[order < count].tolist() == decoded else None


def _order_by_decoding(path: Path, count: int, stop: Event) -> Numbers:
    """A frame that cannot be decoded keeps a place, so that those after it keep their numbers."""
    decoded, refused = _decoded(path, count, stop)
    order = np.array(list(dict.fromkeys(decoded)), np.int64)
    missing = np.setdiff1d(np.array(refused, np.int64), order)
    missing = missing[missing > order[0]]
    return np.insert(order, np.searchsorted(np.sort(order), missing), missing)


def _decoded(path: Path, count: int, stop: Event) -> tuple[list[int], list[int]]:
    """Of the first `count` packets: those that give a frame, as the frames come, and those refused."""
    decoded: list[int] = []
    refused: list[int] = []
    container, stream = open_stream(path)
    with container:
        codec = stream.codec_context
        # The pictures are not looked at, so none need be right.
        codec.options = {"skip_loop_filter": "all", "skip_idct": "all", "ec": "0"}
        packets: Iterator[av.Packet] = islice(_until(stop, packets_of(container, stream)), count)
        if codec.name == "h264" and (codec.extradata or b"").startswith(b"\0\0"):
            packets = map(_headers_only, packets)
        for number, packet in enumerate(chain(packets, [None])):
            frames = decode_tagged(stream, packet, number)
            decoded += [frame.pts for frame in frames or () if frame.pts is not None]
            if frames is None and packet is not None:
                refused.append(number)
    return decoded, refused


def _headers_only(packet: av.Packet) -> av.Packet:
    """H.264's order is all in its slices' headers, and without their bodies it decodes in no time."""
    units = bytes(packet).split(_START_CODE)
    cut = (unit[:_HEADER_BYTES] if unit and unit[0] & 0x1F in _SLICE_TYPES else unit for unit in units)
    return av.Packet(_START_CODE.join(cut))


def _times(packets: NDArray[np.void], order: Numbers, tick: float, fps: float) -> NDArray[np.float64]:
    """Seconds from frame 0. Where the clock is missing or runs back, a frame lasts 1 / fps."""
    stamps = packets["pts"][order]
    if (stamps == NO_TIME).mean() > 0.5 or (stamps[1:] < stamps[:-1]).sum() > len(stamps) / 10:
        stamps = packets["dts"][np.sort(order)]
    steps = np.diff(np.where(stamps == NO_TIME, np.nan, stamps)) * tick
    return np.r_[0, np.cumsum(np.where(steps > 0, steps, 1 / fps))].round(6)
