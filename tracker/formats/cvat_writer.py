"""CVAT for video 1.1, out."""

from collections.abc import Mapping
from functools import cache

from tracker.formats.attributes import APPROVED, CONFIDENCE, SOURCE, SOURCES, as_text
from tracker.formats.outgoing import Outgoing
from tracker.formats.xml_text import escaped
from tracker.labels.model import Attribute, AttributeKind, AttributeValue, Source

INPUT_TYPES = {
    AttributeKind.CHECKBOX: "checkbox",
    AttributeKind.NUMBER: "number",
    AttributeKind.TEXT: "text",
    AttributeKind.CHOICE: "select",
}
_OURS = [
    Attribute(SOURCE, AttributeKind.CHOICE, True, tuple(SOURCES)),
    Attribute(CONFIDENCE, AttributeKind.NUMBER, True),
    Attribute(APPROVED, AttributeKind.CHECKBOX, True),
]
# Every box is a keyframe, since CVAT drops the others.
_BOX = (
    '    <box frame="%d" keyframe="1" outside="%d" occluded="%d" '
    'xtl="%.3f" ytl="%.3f" xbr="%.3f" ybr="%.3f" z_order="0">%s</box>\n'
)


def write(out: Outgoing) -> None:
    tracks = out.labels.tracks
    last = max((max(track.boxes) for track in tracks), default=0)
    # Without a video, leave room for the box that ends the last track.
    frames = max(out.footage.frames or last + 2, last + 1)
    carries = any(
        box.source is not Source.MANUAL or box.confidence < 1 or box.approved
        for track in tracks
        for box in track.boxes.values()
    )
    ours = cache(lambda *values: _elements(dict(zip((a.name for a in _OURS), values, strict=True))))
    with out.open() as file:
        file.write(_head(out, frames, [*out.labels.attributes, *(_OURS if carries else [])]))
        for track in out.watched(tracks):
            file.write(f'  <track id="{track.id}" label="{escaped(track.label)}" source="manual">\n')
            before, theirs = None, _elements(track.attributes)
            for frame, (box, source, confidence, occluded, approved, _, own), continues in out.each_box(
                track
            ):
                if own != before:
                    before, theirs = own, _elements({**track.attributes, **(own or {})})
                inside = theirs + ours(source, round(confidence, 4), approved) if carries else theirs
                x, y, w, h = box
                file.write(_BOX % (frame, 0, occluded, x, y, x + w, y + h, inside))
                if not continues and frame + 1 < frames:
                    file.write(_BOX % (frame + 1, 1, occluded, x, y, x + w, y + h, inside))
            file.write("  </track>\n")
        file.write("</annotations>\n")
    if carries:
        out.notes.say(f"To keep each box's history in CVAT, give the labels the attributes {SOURCE}, "
                      f"{CONFIDENCE} and {APPROVED}.")  # fmt: skip


def _elements(values: Mapping[str, AttributeValue]) -> str:
    return "".join(
        f'<attribute name="{escaped(name)}">{escaped(as_text(value))}</attribute>'
        for name, value in values.items()
    )


def _head(out: Outgoing, frames: int, attributes: list[Attribute]) -> str:
    declared = "".join(_declaration(attribute) for attribute in attributes)
    labels = "".join(
        f"        <label>\n          <name>{escaped(label)}</name>\n          <type>rectangle</type>\n"
        f"          <attributes>\n{declared}          </attributes>\n        </label>\n"
        for label in out.classes
    )
    # CVAT ignores the size, but datumaro needs one, and takes 0 for unknown.
    width, height = out.footage.size or (0, 0)
    size = f"      <original_size><width>{width}</width><height>{height}</height></original_size>\n"
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>\n'
        f"  <meta>\n    <task>\n      <id>0</id>\n      <name>{escaped(out.footage.name)}</name>\n"
        f"      <size>{frames}</size>\n      <mode>interpolation</mode>\n"
        f"      <start_frame>0</start_frame>\n      <stop_frame>{frames - 1}</stop_frame>\n"
        f"      <labels>\n{labels}      </labels>\n{size}    </task>\n  </meta>\n"
    )


def _declaration(attribute: Attribute) -> str:
    values = {
        AttributeKind.CHECKBOX: ("false",),
        AttributeKind.NUMBER: ("-1000000000", "1000000000", "0.0001"),
    }.get(attribute.kind, attribute.choices)
    default = "0" if attribute.kind is AttributeKind.NUMBER else next(iter(values), "")
    if attribute.name == CONFIDENCE:
        values, default = ("0", "1", "0.0001"), "1"
    return (
        f"            <attribute><name>{escaped(attribute.name)}</name>"
        f"<mutable>{attribute.by_frame}</mutable>"
        f"<input_type>{INPUT_TYPES[attribute.kind]}</input_type>"
        f"<default_value>{escaped(default)}</default_value>"
        f"<values>{escaped(chr(10).join(values))}</values></attribute>\n"
    )
