"""Edits to attributes: which there are, and their values."""

import json
import math
from dataclasses import replace

from tracker.errors import UserError
from tracker.labels.edits import rows
from tracker.labels.model import Attribute, AttributeKind, AttributeValue
from tracker.labels.project import Project
from tracker.labels.schema import ALL_FRAMES, IN_FRAMES, IS_BOX, to_json

_VALUE = "(SELECT value FROM json_each(attributes) WHERE key = :name)"


def define_attribute(project: Project, attribute: Attribute) -> None:
    """Add an attribute that every track can have."""
    attribute = replace(attribute, name=attribute.name.strip())
    if not attribute.name:
        raise UserError("An attribute needs a name.")
    if any(each.name == attribute.name for each in project.attributes):
        raise UserError(f"There is already an attribute {attribute.name!r}.")
    if attribute.kind is AttributeKind.CHOICE and not attribute.choices:
        raise UserError(f"The attribute {attribute.name!r} needs at least one choice.")
    with project.editing("Add Attribute", disturbs=False):
        store_definition(project, attribute)


def store_definition(project: Project, attribute: Attribute) -> None:
    project.db.execute(
        "INSERT INTO attributes VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET choices = excluded.choices",
        (attribute.name, attribute.kind.value, attribute.by_frame, json.dumps(attribute.choices)),
    )


def remove_attribute(project: Project, name: str) -> None:
    """Remove an attribute and all of its values."""
    with project.editing("Remove Attribute", disturbs=False):
        project.db.execute("DELETE FROM attributes WHERE name = ?", (name,))
        for table in ("tracks", "boxes"):
            project.db.execute(
                f"UPDATE {table} SET attributes = json_patch(attributes, :patch) WHERE {_VALUE} IS NOT NULL",
                {"name": name, "patch": to_json({name: None})},
            )


def set_attribute(
    project: Project, track: int, name: str, value: AttributeValue | None, frames: range | int = 0
) -> None:
    """Set a value, or clear it with None.

    One that changes by frame is set on a range of frames, or from one frame until its value next changes.
    """
    rows.unlocked(project, track)
    attribute = next((each for each in project.attributes if each.name == name), None)
    if attribute is None:
        raise UserError(f"There is no attribute {name!r}.")
    if value is not None and not _fits(attribute, value):
        raise UserError(f"{value!r} is not a value that the {attribute.kind} attribute {name!r} can have.")
    patched = "attributes = json_patch(coalesce(attributes, '{}'), ?)"
    patch = to_json({name: value})
    with project.editing("Set Attribute", disturbs=False):
        if not attribute.by_frame:
            project.db.execute(f"UPDATE tracks SET {patched} WHERE id = ?", (patch, track))
            return
        if isinstance(frames, int):
            frames = _until_change(project, track, name, frames)
        project.db.execute(
            f"UPDATE boxes SET {patched} WHERE {IN_FRAMES} AND {IS_BOX}",
            (patch, track, frames.start, frames.stop),
        )


def _fits(attribute: Attribute, value: AttributeValue) -> bool:
    match attribute.kind:
        case AttributeKind.CHECKBOX:
            return isinstance(value, bool)
        case AttributeKind.NUMBER:
            return not isinstance(value, bool | str) and math.isfinite(value)
        case AttributeKind.CHOICE:
            return value in attribute.choices
    return isinstance(value, str)


def _until_change(project: Project, track: int, name: str, frame: int) -> range:
    onward = f"FROM boxes WHERE track = :track AND frame >= :frame AND {IS_BOX}"
    change = project.db.execute(
        f"SELECT frame {onward} AND {_VALUE} IS NOT (SELECT {_VALUE} {onward} ORDER BY frame LIMIT 1)"
        " ORDER BY frame LIMIT 1",
        {"track": track, "frame": frame, "name": name},
    ).fetchone()
    return range(frame, change[0] if change else ALL_FRAMES.stop)
