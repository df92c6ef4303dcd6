"""Labels as plain data: what formats read and write, runs produce, and a project stores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tracker.box import Box

DEFAULT_LABEL = "object"

AttributeValue = bool | float | str


class Source(StrEnum):
    MANUAL = "manual"
    TRACKED = "tracked"
    INTERPOLATED = "interpolated"


class Doubt(StrEnum):
    """Why a box that nobody drew may be wrong."""

    WEAK = "weak"
    DISAGREE = "disagree"
    ONE_PASS = "one-pass"
    BOTH_FAILED = "both-failed"
    HIDDEN = "hidden"
    LOST = "lost"
    UNTRACKED = "untracked"


class Annotation(NamedTuple):
    """One object on one frame."""

    box: Box
    source: Source = Source.MANUAL
    confidence: float = 1.0
    occluded: bool = False
    approved: bool = False
    doubt: Doubt | None = None
    # The values, on this frame, of the attributes that change by frame.
    attributes: Mapping[str, AttributeValue] | None = None


class AttributeKind(StrEnum):
    CHECKBOX = "checkbox"
    NUMBER = "number"
    TEXT = "text"
    CHOICE = "choice"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: AttributeKind
    by_frame: bool = False
    choices: tuple[str, ...] = ()


@dataclass
class Track:
    """One object. It is absent on every frame that `boxes` lacks."""

    id: int
    label: str = DEFAULT_LABEL
    boxes: dict[int, Annotation] = field(default_factory=dict)
    # "#rrggbb", or None to have one chosen.
    colour: str | None = None
    attributes: dict[str, AttributeValue] = field(default_factory=dict)
    # Frames from which a person said that the object is gone, so that filling leaves the gap empty.
    outside: list[int] = field(default_factory=list, compare=False)


@dataclass
class Labels:
    tracks: list[Track] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
