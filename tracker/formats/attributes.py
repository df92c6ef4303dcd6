"""Attributes in formats that do not declare them, and ours in formats that have no field for them."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from operator import attrgetter
from typing import Any

from tracker.box import Box
from tracker.labels.model import Annotation, Attribute, AttributeKind, AttributeValue, Source, Track

SOURCE, CONFIDENCE, APPROVED = "ect_source", "ect_confidence", "ect_approved"
SOURCES = {source.value: source for source in Source}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,15})(\.\d+)?(e[-+]\d+)?")


def as_text(value: AttributeValue) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


def from_text(text: str, kind: AttributeKind | None = None) -> AttributeValue:
    """With no `kind`, codes such as "007" and "1e3" stay text."""
    if kind in (None, AttributeKind.CHECKBOX) and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if kind in (None, AttributeKind.NUMBER):
        with suppress(ValueError):
            if math.isfinite(number := float(text)) and (kind or _PLAIN_NUMBER.fullmatch(text)):
                return number
    return text


def carried_annotation(
    box: Box, source: Source, confidence: float, occluded: bool, attributes: dict[str, Any]
) -> Annotation:
    """Take our own fields out of `attributes`, where CVAT and COCO carry them."""
    carried = SOURCES.get(attributes.pop(SOURCE, None), source)
    confidence = min(1.0, max(0.0, float(attributes.pop(CONFIDENCE, confidence))))
    approved = attributes.pop(APPROVED, False) in (True, "true")
    # A box that CVAT interpolated only inherited these fields, from the keyframe before it.
    if source is Source.INTERPOLATED:
        carried, approved = source, False
    return Annotation(box, carried, confidence, occluded, approved, None, attributes or None)


def settle_attributes(tracks: list[Track], declared: Mapping[str, Attribute]) -> list[Attribute]:
    """Give every attribute that readers put on boxes one kind, and move those that never change to tracks."""
    types: dict[str, set[type]] = defaultdict(set)
    choices = {name: dict.fromkeys(each.choices) for name, each in declared.items() if each.choices}
    changing = {name for name, attribute in declared.items() if attribute.by_frame}
    marked = [track for track in tracks if any(map(attrgetter("attributes"), track.boxes.values()))]
    for track in marked:
        before: Mapping[str, AttributeValue] | None = None
        for box in track.boxes.values():
            now = box.attributes or {}
            if now != before:
                for name, value in now.items():
                    types[name].add(type(value))
                    if name in choices:
                        choices[name].setdefault(as_text(value))
                if before is not None:
                    changing.update(name for name, _ in now.items() ^ before.items())
                before = now
    textual = {name for name, found in types.items() if len(found) > 1 or name in choices}
    if textual or types.keys() - changing:
        for track in marked:
            _rearrange(track, textual, changing)
    settled = dict(declared)
    for name, found in types.items():
        kind = AttributeKind.TEXT if name in textual else _KINDS[found.pop()]
        offered = tuple(choices.get(name, ()))
        settled[name] = Attribute(name, AttributeKind.CHOICE if offered else kind, name in changing, offered)
    return list(settled.values())


_KINDS = {bool: AttributeKind.CHECKBOX, float: AttributeKind.NUMBER, str: AttributeKind.TEXT}


def _rearrange(track: Track, textual: set[str], changing: set[str]) -> None:
    before: Mapping[str, AttributeValue] | None = None
    kept = None
    for frame, box in track.boxes.items():
        if box.attributes != before:
            before = box.attributes
            values = {name: as_text(v) if name in textual else v for name, v in (before or {}).items()}
            track.attributes.update((name, v) for name, v in values.items() if name not in changing)
            kept = {name: v for name, v in values.items() if name in changing} or None
        track.boxes[frame] = Annotation._make((*box[:-1], kept))
