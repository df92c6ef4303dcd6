"""CVAT's XML, in. It is read as a stream, since a tree of a million boxes would take gigabytes."""

import re
from functools import cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tracker.box import Box
from tracker.formats.attributes import APPROVED, CONFIDENCE, SOURCE, carried_annotation, from_text
from tracker.formats.cvat_writer import INPUT_TYPES
from tracker.formats.incoming import Incoming, Keyframe, Malformed
from tracker.formats.limits import MAX_NESTING
from tracker.formats.shapes import TURNED, turned
from tracker.formats.text import open_bytes, size_of
from tracker.labels.model import Attribute, AttributeKind, AttributeValue, Source

_KINDS = {name: kind for kind, name in INPUT_TYPES.items()} | {"radio": AttributeKind.CHOICE}
_YES = ("1", "true", "True")


def read(incoming: Incoming) -> None:
    parser, reader = expat.ParserCreate(), _Reader(incoming)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text.append
    parser.StartDoctypeDeclHandler = _refuse_doctype
    done, total = 0, size_of(incoming.file)
    with open_bytes(incoming.file) as stream:
        try:
            while chunk := stream.read(1 << 20):
                parser.Parse(chunk if done else chunk.lstrip())
                incoming.progress(done := done + len(chunk), total)
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise Malformed(f"the XML is damaged ({expat.ErrorString(error.code)})") from error
        except KeyError as error:
            raise Malformed(f"an element lacks its {error}") from error
        except (ValueError, LookupError) as error:
            raise Malformed(f"a value cannot be read ({error})") from error
        finally:
            incoming.place = parser.CurrentLineNumber


def _refuse_doctype(*_: object) -> None:
    raise Malformed("CVAT's XML has no DOCTYPE, and entities are never expanded")


class _Reader:
    """Under the root (depth 1) are tracks and images (2), their shapes (3), and attributes (4)."""

    def __init__(self, incoming: Incoming) -> None:
        self.incoming = incoming
        self.text: list[str] = []
        self.depth, self.step = 0, 1
        self.meta: TreeBuilder | None = None
        self.parent_tag, self.name = "", ""
        self.parent: dict[str, str] = {}
        self.shape: dict[str, str] = {}
        self.values: dict[str, AttributeValue] = {}
        self.keyframes: list[Keyframe] = []
        self.colours: dict[str, str] = {}
        self.value = cache(self._value)

    def start(self, tag: str, fields: dict[str, str]) -> None:
        self.depth = depth = self.depth + 1
        self.text.clear()
        if depth > MAX_NESTING:
            raise Malformed(f"elements are nested deeper than the limit of {MAX_NESTING}")
        if depth == 2:
            self.parent_tag, self.parent, self.keyframes = tag, fields, []
            self.meta = TreeBuilder() if tag == "meta" else None
        if self.meta is not None:
            self.meta.start(tag, {})
        elif depth == 4:
            self.name = fields.get("name", "")
        elif depth == 3:
            self.shape, self.values = fields, {}
        elif depth == 1 and tag != "annotations":
            known = "Pascal VOC, which is written but not read" if tag == "annotation" else "not CVAT's XML"
            raise Malformed(f"this is {known}")

    def end(self, tag: str) -> None:
        depth = self.depth
        self.depth -= 1
        if self.meta is not None:
            self.meta.data("".join(self.text))
            self.text.clear()
            self.meta.end(tag)
            if depth == 2:
                self._read_meta(self.meta.close())
                self.meta = None
        elif depth == 4 and tag == "attribute" and self.name:
            self.values[self.name] = self.value(self.name, "".join(self.text))
        elif depth == 3 and tag == "box":
            self._end_box()
        elif depth == 3:
            self.incoming.notes.count(f"Shapes of the kind {tag} passed over")
        elif depth == 2 and self.keyframes:
            key, label = self.parent.get("id"), self.parent.get("label", "")
            track = self.incoming.track(int(key) if key and key.isdecimal() else key, label)
            track.colour = self.colours.get(label)
            self.incoming.add_keyframes(track, self.keyframes, self.step)

    def _value(self, name: str, text: str) -> AttributeValue:
        declared = self.incoming.attributes.get(name)
        return from_text(text, declared.kind if declared else None)

    def _end_box(self) -> None:
        fields, incoming = self.shape, self.incoming
        x, y = float(fields["xtl"]), float(fields["ytl"])
        box = Box(x, y, float(fields["xbr"]) - x, float(fields["ybr"]) - y)
        if "rotation" in fields and (degrees := float(fields["rotation"])):
            box = turned(box, degrees, box.centre)
            incoming.notes.count(TURNED)
        source = Source.MANUAL if fields.get("keyframe", "1") in _YES else Source.INTERPOLATED
        visible = fields.get("outside") not in _YES
        # CVAT for images keeps a track's id, if any, as an attribute.
        key = self.values.pop("track_id", None) if self.parent_tag == "image" else None
        annotation = carried_annotation(box, source, 1.0, fields.get("occluded") in _YES, self.values)
        if self.parent_tag != "image":
            self.keyframes.append(Keyframe(int(fields["frame"]), annotation, visible, visible))
        elif visible:
            track = incoming.track(None if key is None else int(key), fields.get("label", ""))
            incoming.add(track, int(self.parent["id"]), annotation)

    def _read_meta(self, meta: Element) -> None:
        def number(name: str) -> int | None:
            text = (meta.findtext(f".//{name}") or "").strip()
            return int(text) if text else None

        if len(tasks := meta.findall(".//tasks/task")) > 1:
            raise Malformed(
                f"it holds {len(tasks)} tasks of a CVAT project; export the one task for this video"
            )
        footage = self.incoming.footage
        if step := re.search(r"step\s*=\s*(\d+)", meta.findtext(".//frame_filter") or ""):
            self.step = max(1, int(step[1]))
        stop, size = number("stop_frame"), number("size")
        footage.frames = (
            stop + 1 if stop else size and (number("start_frame") or 0) + (size - 1) * self.step + 1
        )
        if (width := number("original_size/width")) and (height := number("original_size/height")):
            footage.size = width, height
        for label in meta.iterfind(".//labels/label"):
            if re.fullmatch("#[0-9a-fA-F]{6}", colour := label.findtext("color", "")):
                self.colours[label.findtext("name", "")] = colour.lower()
        for element in meta.iterfind(".//attributes/attribute"):
            self._declare(element)

    def _declare(self, element: Element) -> None:
        name = element.findtext("name", "")
        if name not in ("", SOURCE, CONFIDENCE, APPROVED):
            kind = _KINDS.get(element.findtext("input_type", "").strip(), AttributeKind.TEXT)
            choices = element.findtext("values", "").split("\n") if kind is AttributeKind.CHOICE else []
            # Each label declares its own attributes, and two may share a name.
            earlier = self.incoming.attributes.get(name, Attribute(name, kind))
            by_frame = earlier.by_frame or element.findtext("mutable", "").strip() in _YES
            merged = tuple(dict.fromkeys([*earlier.choices, *filter(None, choices)]))
            self.incoming.attributes[name] = Attribute(name, earlier.kind, by_frame, merged)
