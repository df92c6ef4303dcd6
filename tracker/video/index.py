"""Which packet holds which frame. The container's own index is never trusted."""

import os
import tempfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import av
import numpy as np
from numpy.typing import NDArray

NO_TIME = np.iinfo(np.int64).min

PACKET = np.dtype(
    [
        ("position", np.int64),
        ("mark", np.int64),
        ("size", np.int64),
        ("pts", np.int64),
        ("dts", np.int64),
        ("key", bool),
        ("shown", bool),
        ("corrupt", bool),
    ]
)

_KEPT_INDEXES = 200


def mark_of(packet: av.Packet) -> int:
    """With its place in the file, this tells a packet from any other, and from a fragment of one."""
    return zlib.crc32(memoryview(packet)[:128], packet.size)


@dataclass(frozen=True)
class FrameIndex:
    # In the order of the file.
    packets: NDArray[np.void]
    # For each frame: its packet, and its time in seconds from frame 0.
    order: NDArray[np.int64]
    times: NDArray[np.float64]
    cut_short: bool

    @cached_property
    def frame_of(self) -> NDArray[np.int64]:
        """For each packet its frame, or -1 if it shows none."""
        frames = np.full(len(self.packets), -1)
        frames[self.order] = np.arange(len(self.order))
        return frames

    @cached_property
    def _starts(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The keyframes' packets, and the first frame that decoding from each is good for."""
        keys = np.flatnonzero(self.packets["key"])
        frames = np.where(self.frame_of < 0, len(self.order), self.frame_of)
        earliest_from_here = np.minimum.accumulate(frames[::-1])[::-1]
        return keys, np.where(self.frame_of[keys] < 0, earliest_from_here[keys], frames[keys])

    def start_for(self, frame: int, earlier: int = 0) -> int:
        """The packet to decode from to reach a frame, or the one that many keyframes earlier."""
        keys, good_from = self._starts
        key = int(np.searchsorted(good_from, frame, "right")) - 1 - earlier
        return int(keys[key]) if key >= 0 else 0

    def identify(self, packet: av.Packet) -> int | None:
        """The number of a packet that was met after a seek, if it is beyond doubt."""
        same_place = np.flatnonzero(self.packets["position"] == packet.pos)
        matches = same_place[self.packets["mark"][same_place] == mark_of(packet)]
        return int(matches[0]) if len(matches) == 1 else None

    def save(self, path: Path) -> None:
        """Keep it for next time if the disk allows, and forget the oldest of those kept."""
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_KEPT_INDEXES]:
                old.unlink()
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                np.savez(file, self.packets, self.order, self.times, self.cut_short)
            Path(file.name).replace(path)

    @classmethod
    def load(cls, path: Path) -> "FrameIndex | None":
        try:
            with path.open("rb") as file:
                packets, order, times, cut_short = np.load(file).values()
        except (OSError, ValueError, EOFError, BadZipFile):
            return None
        return cls(packets, order, times, bool(cut_short))
