"""What every tracker offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np

from tracker.box import Box, Picture, checked_box
from tracker.errors import UserError
from tracker.snapshot import Part, Snapshot


class Status(StrEnum):
    TRACKED = "tracked"
    UNCERTAIN = "uncertain"
    LOST = "lost"


@dataclass(frozen=True)
class Step:
    """One object on one frame. A lost object keeps its last box."""

    box: Box
    confidence: float
    status: Status
    # The picture changed to another scene on this frame.
    cut: bool = False


class Tracker(ABC):
    """Follows any number of objects, each under a key of the caller's choosing, through the same pictures.

    Frame numbers only name things in snapshots: a tracker does not care which way time runs.
    """

    # Where it computes, for people to read: "CPU", or the GPU's name.
    device_name = "CPU"
    # Whether `remember` does anything.
    remembers = False
    _frame: int | None = None

    @abstractmethod
    def add(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        """Start following the object in `box`, in place of any that has this key."""

    @abstractmethod
    def remove(self, key: int) -> None:
        """Stop following an object."""

    @abstractmethod
    def advance(self, picture: Picture, frame: int) -> dict[int, Step]:
        """Find every object on the next picture."""

    @abstractmethod
    def snapshot(self, key: int = 0, parts: Part = Part.ALL) -> Snapshot:
        """The state of one object after the last `advance`."""

    def has_snapshot_at_hand(self, key: int) -> bool:
        """False where a snapshot would have to run the detectors for this frame."""
        return True

    def remember(self, key: int, picture: Picture, box: Box, frame: int) -> None:  # noqa: B027
        """Take another sure view of an object. Trackers with no long-term memory pass it over."""

    def init(self, picture: Picture, box: Iterable[float]) -> None:
        """Start following one object."""
        height, width = _checked_picture(picture).shape[:2]
        self.add(0, picture, checked_box(box, width, height), 0)
        self._frame = 0

    def update(self, picture: Picture) -> Step:
        """Find the object given to `init` on the next picture."""
        if self._frame is None:
            raise UserError("Call init(picture, box) before update(picture).")
        self._frame += 1
        return self.advance(_checked_picture(picture), self._frame)[0]


def _checked_picture(picture: Picture) -> Picture:
    if not isinstance(picture, np.ndarray) or picture.dtype != np.uint8 or picture.shape[2:] != (3,):
        raise UserError("A picture is an RGB uint8 array shaped height x width x 3.")
    return picture


class Follower(Protocol):
    """A method that follows one object."""

    def advance(self, picture: Picture, frame: int) -> Step: ...

    def snapshot(self, parts: Part) -> Snapshot: ...


class EachAlone(Tracker):
    """A tracker made of one independent follower for each object."""

    def __init__(self, start: Callable[[Picture, Box], Follower]) -> None:
        self._start = start
        self._followers: dict[int, Follower] = {}

    def add(self, key: int, picture: Picture, box: Box, frame: int) -> None:
        self._followers[key] = self._start(picture, box)

    def remove(self, key: int) -> None:
        del self._followers[key]

    def advance(self, picture: Picture, frame: int) -> dict[int, Step]:
        return {key: follower.advance(picture, frame) for key, follower in self._followers.items()}

    def snapshot(self, key: int = 0, parts: Part = Part.ALL) -> Snapshot:
        return self._followers[key].snapshot(parts)
