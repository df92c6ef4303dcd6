"""Questions about a project, each answered from the file without loading the rest of it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels.model import Annotation, Attribute, AttributeKind, AttributeValue, Doubt, Labels, Track
from tracker.labels.schema import (
    ALL_FRAMES,
    ANNOTATION,
    IN_FRAMES,
    IS_BOX,
    IS_MARK,
    IS_UNCHECKED,
    MANUAL,
    OUTSIDE,
    from_row,
)
from tracker.labels.storage import explained

if TYPE_CHECKING:
    from tracker.video import Video

SUFFIX = ".ect"


class DifferentVideo(UserError):
    """The video is not the one that the project's boxes were drawn on."""


class TrackInfo(NamedTuple):
    id: int
    label: str
    colour: str
    locked: bool
    hidden: bool
    attributes: Mapping[str, AttributeValue]

    @property
    def name(self) -> str:
        return f"{self.label} {self.id}"


class Outline(NamedTuple):
    """A track's rows without their boxes, as arrays of equal length: what a timeline shows."""

    frames: NDArray[np.int64]
    # As stored: see `schema.MANUAL` and the rest.
    sources: NDArray[np.int64]
    approved: NDArray[np.bool_]
    occluded: NDArray[np.bool_]
    percent_confidence: NDArray[np.int64]


class ProjectReader:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self.db = db
        self.path = path
        self.tracks: dict[int, TrackInfo] = {}
        self.attributes: list[Attribute] = []
        self._approvals: dict[int, tuple[int, int]] = {}
        self._load_tracks()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    @property
    def video_path(self) -> Path:
        """The first of the video's likely places that exists, or else the last one known."""
        known = Path(self._meta("video") or self.path.with_suffix(""))
        places = (self.path.with_suffix(""), self.path.parent / (self._meta("relative") or known.name), known)
        return next((place for place in places if place.exists()), known)

    def copy_to(self, path: Path) -> None:
        """Write a copy of the project. It never replaces a file."""
        if path.exists():
            raise UserError(f"{path} already exists; choose another name.")
        with ExitStack() as on_failure, explained(path):
            on_failure.callback(path.unlink, missing_ok=True)
            with closing(sqlite3.connect(path)) as copy:
                self.db.backup(copy, name="project")
            on_failure.pop_all()

    def check_video(self, video: "Video") -> None:
        if self._meta("fingerprint") != video.fingerprint:
            raise DifferentVideo(f"{video.path.name} is not the video that {self.path.name} was made for.")

    def box(self, track: int, frame: int) -> Annotation | None:
        return self.boxes(track, range(frame, frame + 1)).get(frame)

    def boxes(self, track: int, frames: range = ALL_FRAMES) -> dict[int, Annotation]:
        return {row[0]: from_row(row) for row in self._select(f"frame, {ANNOTATION}", IS_BOX, track, frames)}

    def boxes_on(self, frame: int) -> dict[int, Annotation]:
        """Each track's box on a frame."""
        rows = self.db.execute(
            f"SELECT track, {ANNOTATION} FROM boxes"
            f" WHERE track IN (SELECT id FROM tracks) AND frame = ? AND {IS_BOX}",
            (frame,),
        )
        return {row[0]: from_row(row) for row in rows}

    def span(self, track: int) -> range:
        """From a track's first box to its last."""
        first, last = self._next(IS_BOX, track, -1, 1), self._next(IS_BOX, track, ALL_FRAMES.stop, -1)
        return range(0) if first is None or last is None else range(first, last + 1)

    def keyframes(self, track: int) -> dict[int, Box]:
        rows = self._select("frame, x, y, w, h", f"source = {MANUAL}", track)
        return {frame: Box(*box) for frame, *box in rows}

    def outside_marks(self, track: int) -> list[int]:
        return [frame for (frame,) in self._select("frame", f"source = {OUTSIDE}", track)]

    def next_mark(self, track: int, frame: int, way: int) -> int | None:
        """The nearest keyframe or outside mark after a frame (`way` 1) or before it (-1)."""
        return self._next(IS_MARK, track, frame, way)

    def nearest_box(self, track: int, frame: int) -> Annotation | None:
        """The box on the frame, or else the last before it, or else the first after it."""
        found = self._next(IS_BOX, track, frame + 1, -1)
        found = self._next(IS_BOX, track, frame, 1) if found is None else found
        return None if found is None else self.box(track, found)

    def is_outside(self, track: int, frame: int) -> bool:
        """Whether the object was marked as gone, and has had no box since."""
        last = self._next("1", track, frame + 1, -1)
        return last is not None and self.box(track, last) is None

    def was_filled(self, track: int, frames: range) -> bool:
        """Whether any of a track's boxes on these frames came from filling."""
        by_filling = "run IN (SELECT id FROM runs WHERE kind = 'fill')"
        query = f"SELECT 1 FROM boxes WHERE {IN_FRAMES} AND {by_filling} LIMIT 1"
        return self.db.execute(query, (track, frames.start, frames.stop)).fetchone() is not None

    def unchecked(
        self, below: float, track: int | None = None
    ) -> Iterator[tuple[int, int, float, Doubt | None]]:
        """Track, frame, confidence and doubt of the boxes under a confidence that nobody drew or approved."""
        # One short statement a track, because a writer must wait for a statement to end.
        wanted = f"confidence < {float(below)} AND {IS_UNCHECKED}"
        for key in self.tracks if track is None else [track]:
            for frame, confidence, doubt in self._select("frame, confidence, doubt", wanted, key):
                yield key, frame, confidence, doubt and Doubt(doubt)

    def approval(self, track: int | None = None) -> tuple[int, int]:
        """How many boxes were drawn or approved, and how many there are, in one track or in all."""
        if track is None:
            counts = [self.approval(each) for each in self.tracks]
            return sum(checked for checked, _ in counts), sum(total for _, total in counts)
        if track not in self._approvals:
            self._approvals[track] = self.db.execute(
                f"SELECT coalesce(sum(NOT {IS_UNCHECKED}), 0), count(*) FROM boxes"
                f" WHERE track = ? AND {IS_BOX}",
                (track,),
            ).fetchone()
        return self._approvals[track]

    def outline(self, track: int, frames: range = ALL_FRAMES) -> Outline:
        # Packed into one string, which is five times as fast as a Python tuple for each row.
        (text,) = self.db.execute(
            "SELECT group_concat((frame << 11) | (source << 9) | (approved << 8) | (occluded << 7)"
            f" | CAST(max(0, min(confidence, 1)) * 100 AS INTEGER)) FROM boxes WHERE {IN_FRAMES}",
            (track, frames.start, frames.stop),
        ).fetchone()
        packed = np.sort(np.fromstring(text or "", np.int64, sep=","))
        return Outline(packed >> 11, packed >> 9 & 3, packed & 256 > 0, packed & 128 > 0, packed & 127)

    def labels(self) -> Labels:
        tracks = [
            Track(
                each.id,
                each.label,
                self.boxes(each.id),
                each.colour,
                dict(each.attributes),
                self.outside_marks(each.id),
            )
            for each in self.tracks.values()
        ]
        return Labels(tracks, list(self.attributes))

    def _select(self, columns: str, wanted: str, track: int, frames: range = ALL_FRAMES) -> list[Any]:
        return self.db.execute(
            f"SELECT {columns} FROM boxes WHERE {IN_FRAMES} AND {wanted} ORDER BY frame",
            (track, frames.start, frames.stop),
        ).fetchall()

    def _next(self, wanted: str, track: int, frame: int, way: int) -> int | None:
        side, order = (">", "ASC") if way > 0 else ("<", "DESC")
        row = self.db.execute(
            f"SELECT frame FROM boxes WHERE track = ? AND frame {side} ? AND {wanted}"
            f" ORDER BY frame {order} LIMIT 1",
            (track, frame),
        ).fetchone()
        return row and row[0]

    def _meta(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row and json.loads(row[0])

    def _load_tracks(self) -> None:
        tracks = self.db.execute(
            "SELECT id, label, colour, locked, hidden, attributes FROM tracks ORDER BY id"
        )
        self.tracks = {
            key: TrackInfo(key, label, colour, bool(locked), bool(hidden), json.loads(values))
            for key, label, colour, locked, hidden, values in tracks
        }
        attributes = self.db.execute("SELECT name, kind, by_frame, choices FROM attributes ORDER BY name")
        self.attributes = [
            Attribute(name, AttributeKind(kind), bool(by_frame), tuple(json.loads(choices)))
            for name, kind, by_frame, choices in attributes
        ]
