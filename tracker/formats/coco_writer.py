"""COCO, out. It is written as a stream, with the track's id where both CVAT and CocoVID look for it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from tracker.formats.attributes import APPROVED, CONFIDENCE, SOURCE
from tracker.formats.coco_reader import CROWD
from tracker.formats.notes import listed
from tracker.formats.outgoing import Outgoing
from tracker.formats.pictures import frame_stem, save_frames

# Readers give these attributes a meaning of their own.
_RESERVED = ("track_id", "occluded", "outside", "keyframe", "rotation", SOURCE, CONFIDENCE, APPROVED)
_ANNOTATION = (
    '{"id":%d,"image_id":%d,"video_id":1,"category_id":%d,"instance_id":%d,"bbox":[%.2f,%.2f,%.2f,%.2f],'
    '"area":%.2f,"iscrowd":%d,"segmentation":[],"attributes":{"track_id":%d,"occluded":%s,'
    f'"{SOURCE}":"%s","{CONFIDENCE}":%.4f,"{APPROVED}":%s%s}}}}'
)
_FLAGS = ("false", "true")


def write(out: Outgoing) -> None:
    names = {frame: out.video.frame_name(frame) if out.video is not None else None for frame in out.frames}
    _write(out, {frame: name or f"{frame_stem(frame)}.jpg" for frame, name in names.items()})
    if out.folder is not None:
        # datumaro refuses a data set without this folder, even an empty one.
        out.place("images/default").mkdir()


def write_with_images(out: Outgoing) -> None:
    _write(out, {frame: f"{frame_stem(frame)}.jpg" for frame in save_frames(out, "images/default")})


def _write(out: Outgoing, names: Mapping[int, str]) -> None:
    width, height = out.size
    head = {
        "info": {"description": out.footage.name, "version": "1.0"},
        "licenses": [],
        "categories": [{"id": n + 1, "name": label, "supercategory": ""} for label, n in out.classes.items()],
        "videos": [{"id": 1, "name": out.footage.name, "width": width, "height": height}],
    }
    with out.open() as file:
        file.write(json.dumps(head)[:-1])
        _write_list(file, "images", _images(out, names))
        _write_list(file, "annotations", _annotations(out, names))
        file.write("}\n")
    if clashing := [attribute.name for attribute in out.labels.attributes if attribute.name in _RESERVED]:
        out.notes.say(f"Attributes left out, since COCO's readers reserve their names: {listed(clashing)}.")


def _write_list(file: TextIO, name: str, items: Iterable[str]) -> None:
    file.write(f',\n"{name}":[')
    file.writelines((",\n" if n else "\n") + item for n, item in enumerate(items))
    file.write("\n]")


def _images(out: Outgoing, names: Mapping[int, str]) -> Iterator[str]:
    width, height = out.size
    for frame, name in names.items():
        time = out.timestamp(frame)
        yield (
            f'{{"id":{frame + 1},"file_name":{json.dumps(name)},"width":{width},"height":{height},'
            f'"video_id":1,"frame_id":{frame}' + ("}" if time is None else f',"timestamp":{time:.6f}}}')
        )


def _annotations(out: Outgoing, names: Mapping[int, str]) -> Iterator[str]:
    number = 0
    for frame in out.watched(list(names)):
        for track, (box, source, confidence, occluded, approved, _, own) in out.frames[frame]:
            crowd, rest = False, ""
            if own or track.attributes:
                values = {k: v for k, v in {**track.attributes, **(own or {})}.items() if k not in _RESERVED}
                crowd = values.pop(CROWD, False) is True
                rest = f",{json.dumps(values)[1:-1]}" if values else ""
            number += 1
            yield _ANNOTATION % (
                *(number, frame + 1, out.classes[track.label] + 1, track.id, *box, box.w * box.h, crowd),
                *(track.id, _FLAGS[occluded], source, confidence, _FLAGS[approved], rest),
            )
