"""What `Video` needs of a video file or an image folder."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Event
from typing import Any, Protocol

from tracker.box import Picture

# A decoded frame in the source's own compact form, such as YUV.
Stored = Any

_SAMPLES = 8
_SAMPLE_BYTES = 1 << 14


class Source(Protocol):
    """Any number of threads may use one at once."""

    width: int
    height: int
    fps: float
    pixel_aspect: float
    fingerprint: str
    first: Stored
    stored_bytes: int
    # The frames found so far to be damaged.
    damaged: set[int]

    @property
    def indexed(self) -> bool: ...

    @property
    def notices(self) -> list[str]: ...

    def __len__(self) -> int: ...

    def decode(self, frames: range, stop: Event) -> Iterator[Stored]:
        """Each of `frames`, which ascend. Raises `Cancelled` soon after `stop` is set."""

    def picture(self, stored: Stored) -> Picture:
        """A new array, which the caller may keep or change."""

    def timestamp(self, frame: int) -> float | None: ...

    def frame_name(self, frame: int) -> str | None: ...

    def close(self) -> None: ...


def fingerprint_of(files: Iterable[Path]) -> str:
    """A hash of the files' sizes and of samples spread through them. Copying or renaming keeps it."""
    digest = hashlib.blake2b(digest_size=16)
    for path in files:
        size = path.stat().st_size
        digest.update(size.to_bytes(8))
        with path.open("rb") as file:
            for sample in range(_SAMPLES):
                file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
                digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()
