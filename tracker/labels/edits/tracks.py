"""Edits to whole tracks."""

from collections.abc import Mapping, Sequence
from itertools import count

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels.edits import rows
from tracker.labels.edits.attributes import store_definition
from tracker.labels.model import DEFAULT_LABEL, Annotation, Attribute, AttributeValue, Labels, Track
from tracker.labels.project import Project
from tracker.labels.schema import ALL_FRAMES, ANNOTATION, IN_FRAMES, IS_UNCHECKED, MANUAL, OUTSIDE, to_json

# Bright enough to stand out on footage, and far apart in hue from one to the next.
COLOURS = (
    "#ffb020", "#2fc6f6", "#ff6b8b", "#5fd868", "#b48cff", "#ff8445",
    "#2ee0c0", "#f678e0", "#c8dc3c", "#6f9bff", "#e0a884", "#8fd0d8",
)  # fmt: skip


def add_track(
    project: Project,
    frame: int,
    box: Box,
    label: str | None = None,
    attributes: Mapping[str, AttributeValue] | None = None,
) -> int:
    """Start a track with one keyframe. With no label, it takes that of the newest track."""
    newest = project.tracks.get(max(project.tracks, default=0))
    label = label or (newest.label if newest else DEFAULT_LABEL)
    first = Annotation(rows.keyframe_box(frame, box))
    track = Track(_free_id(project), label, {frame: first}, attributes=dict(attributes or {}))
    with project.editing("New Object"):
        _insert(project, track.id, track)
    return track.id


def delete_track(project: Project, track: int) -> None:
    rows.unlocked(project, track)
    with project.editing("Delete Object"):
        rows.delete(project, track, ALL_FRAMES)
        rows.drop_if_empty(project, track)


def relabel(project: Project, track: int, label: str) -> None:
    rows.unlocked(project, track)
    if not label.strip():
        raise UserError("A label cannot be empty.")
    _set(project, "Relabel", [track], "label", label.strip())


def recolour(project: Project, track: int, colour: str) -> None:
    _set(project, "Change Colour", [track], "colour", colour)


def set_locked(project: Project, tracks: Sequence[int], locked: bool) -> None:
    _set(project, "Lock" if locked else "Unlock", tracks, "locked", locked)


def set_hidden(project: Project, tracks: Sequence[int], hidden: bool) -> None:
    _set(project, "Hide" if hidden else "Show", tracks, "hidden", hidden)


def split(project: Project, track: int, frame: int) -> int:
    """Give a track's boxes from this frame on to a new track, and return its id."""
    info = rows.unlocked(project, track)
    if frame not in project.span(track)[1:]:
        raise UserError(f"To split {info.name}, go to a frame after its first box and not after its last.")
    new, rest = _free_id(project), range(frame, ALL_FRAMES.stop)
    with project.editing("Split"):
        _insert(project, new, Track(new, info.label, attributes=dict(info.attributes)))
        _move(project, track, new, rest)
    return new


def merge(project: Project, track: int, other: int) -> None:
    """Give the other track's boxes to this one. Where both have one, the better-checked box stays."""
    info, other_info = rows.unlocked(project, track), rows.unlocked(project, other)
    if track == other:
        raise UserError("Choose two different objects to merge.")
    mine, theirs = project.keyframes(track), project.keyframes(other)
    if clashes := [frame for frame in mine if theirs.get(frame, mine[frame]) != mine[frame]]:
        raise UserError(
            f"{info.name} and {other_info.name} both have a drawn box on frame {clashes[0]};"
            " delete one of the two before merging."
        )
    standing = f"CASE source WHEN {OUTSIDE} THEN 0 WHEN {MANUAL} THEN 3 ELSE 2 - {IS_UNCHECKED} END"
    with project.editing("Merge"):
        project.db.execute(
            f"DELETE FROM boxes AS mine WHERE track = ? AND {standing}"
            f" < (SELECT {standing} FROM boxes WHERE track = ? AND frame = mine.frame)",
            (track, other),
        )
        _move(project, other, track, ALL_FRAMES)
        rows.drop_if_empty(project, other)
        values = to_json({**other_info.attributes, **info.attributes})
        project.db.execute("UPDATE tracks SET attributes = ? WHERE id = ?", (values, track))


def import_labels(project: Project, labels: Labels) -> list[int]:
    """Add tracks beside the project's own. Each keeps its id if that is free. Returns their ids."""
    taken = set(project.tracks)
    spare = count(max([0, *taken, *(track.id for track in labels.tracks if abs(track.id) < 2**31)]) + 1)
    ids = []
    with project.editing("Import"):
        for attribute in labels.attributes:
            store_definition(project, _joined(project, attribute))
        for track in labels.tracks:
            ids.append(next(spare) if track.id in taken or abs(track.id) >= 2**31 else track.id)
            taken.add(ids[-1])
            _insert(project, ids[-1], track)
    return ids


def _joined(project: Project, new: Attribute) -> Attribute:
    old = next((each for each in project.attributes if each.name == new.name), new)
    if (old.kind, old.by_frame) != (new.kind, new.by_frame):
        raise UserError(f"The project already has an attribute {new.name!r} of another kind.")
    return Attribute(new.name, new.kind, new.by_frame, tuple(dict.fromkeys(old.choices + new.choices)))


def _free_id(project: Project) -> int:
    return max([0, *project.tracks]) + 1


def _insert(project: Project, key: int, track: Track) -> None:
    project.db.execute(
        "INSERT INTO tracks (id, label, colour, attributes) VALUES (?, ?, ?, ?)",
        (key, track.label, track.colour or COLOURS[(key - 1) % len(COLOURS)], to_json(track.attributes)),
    )
    rows.insert(project, key, track.boxes.items())
    rows.insert_outside(project, key, track.outside)


def _move(project: Project, source: int, target: int, frames: range) -> None:
    project.db.execute(
        f"INSERT INTO boxes (track, frame, {ANNOTATION}, run) SELECT ?, frame, {ANNOTATION}, run"
        f" FROM boxes WHERE {IN_FRAMES} ON CONFLICT DO NOTHING",
        (target, source, frames.start, frames.stop),
    )
    rows.delete(project, source, frames)


def _set(project: Project, title: str, tracks: Sequence[int], column: str, value: str | bool) -> None:
    with project.editing(title, disturbs=False):
        project.db.executemany(
            f"UPDATE tracks SET {column} = ?1 WHERE id = ?2 AND {column} != ?1",
            [(value, rows.existing(project, track).id) for track in tracks],
        )
