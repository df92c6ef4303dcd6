"""Version 1 of the project file: its tables, and how annotations become rows."""

import json
from collections.abc import Mapping
from typing import Any

from tracker.box import Box
from tracker.labels.model import Annotation, Doubt, Source

APPLICATION_ID = int.from_bytes(b"ECTL")
FORMAT_VERSION = 1

# The values of boxes.source. An OUTSIDE row has no box: it says that the object is gone from that frame on.
MANUAL, TRACKED, INTERPOLATED, OUTSIDE = range(4)
SOURCES = (Source.MANUAL, Source.TRACKED, Source.INTERPOLATED)
_CODES = {source: code for code, source in enumerate(SOURCES)}
_DOUBTS = {doubt.value: doubt for doubt in Doubt}

ALL_FRAMES = range(2**40)

ANNOTATION = "x, y, w, h, source, confidence, occluded, approved, doubt, attributes"
IS_BOX = f"source != {OUTSIDE}"
IS_MARK = f"source IN ({MANUAL}, {OUTSIDE})"
# Neither drawn nor approved by a person: all that a tracker or an interpolation may replace.
IS_UNCHECKED = f"(source IN ({TRACKED}, {INTERPOLATED}) AND NOT approved)"
IN_FRAMES = "track = ? AND frame >= ? AND frame < ?"

CREATE = f"""
BEGIN;
PRAGMA project.application_id = {APPLICATION_ID};
PRAGMA project.user_version = {FORMAT_VERSION};
CREATE TABLE project.meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE project.attributes (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, by_frame INTEGER NOT NULL, choices TEXT NOT NULL
);
CREATE TABLE project.tracks (
    id INTEGER PRIMARY KEY, label TEXT NOT NULL, colour TEXT NOT NULL,
    locked INTEGER NOT NULL DEFAULT 0, hidden INTEGER NOT NULL DEFAULT 0, attributes TEXT NOT NULL
);
CREATE TABLE project.boxes (
    track INTEGER NOT NULL, frame INTEGER NOT NULL, x REAL, y REAL, w REAL, h REAL,
    source INTEGER NOT NULL, confidence REAL NOT NULL DEFAULT 1,
    occluded INTEGER NOT NULL DEFAULT 0, approved INTEGER NOT NULL DEFAULT 0,
    doubt TEXT, attributes TEXT, run INTEGER,
    PRIMARY KEY (track, frame)
) WITHOUT ROWID;
CREATE TABLE project.runs (
    id INTEGER NOT NULL, track INTEGER NOT NULL, kind TEXT NOT NULL, choice TEXT NOT NULL,
    plans TEXT NOT NULL, keyframes TEXT NOT NULL, complete INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (id, track)
);
COMMIT;
"""


def to_row(annotation: Annotation) -> tuple[Any, ...]:
    """The values of the columns in `ANNOTATION`."""
    (x, y, w, h), source, confidence, occluded, approved, doubt, attributes = annotation
    return (
        float(x),
        float(y),
        float(w),
        float(h),
        _CODES[source],
        float(confidence),
        int(occluded),
        int(approved),
        doubt and doubt.value,
        to_json(attributes) if attributes else None,
    )


def from_row(row: tuple[Any, ...]) -> Annotation:
    """The annotation in a row of one key column and then the columns in `ANNOTATION`."""
    _, x, y, w, h, source, confidence, occluded, approved, doubt, attributes = row
    return Annotation(
        Box(x, y, w, h),
        SOURCES[source],
        confidence,
        occluded == 1,
        approved == 1,
        _DOUBTS.get(doubt),
        (attributes and json.loads(attributes)) or None,
    )


def to_json(values: Mapping[str, Any]) -> str:
    return json.dumps(dict(values), ensure_ascii=False)
