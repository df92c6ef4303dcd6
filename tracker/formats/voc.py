"""A Pascal VOC data set. Its corners are whole pixels that count from 1, both included."""

import json

from tracker.formats.outgoing import Outgoing
from tracker.formats.pictures import frame_stem, on_picture, save_frames
from tracker.formats.shapes import whole_pixels
from tracker.formats.xml_text import escaped
from tracker.labels.model import Annotation


def write(out: Outgoing) -> None:
    width, height = out.size
    frames = save_frames(out, "JPEGImages")
    for frame in frames:
        objects = "".join(_object(out, track.label, annotation) for track, annotation in out.frames[frame])
        with out.open(f"Annotations/{frame_stem(frame)}.xml") as file:
            file.write(
                '<?xml version="1.0" encoding="utf-8"?>\n<annotation>\n  <folder>JPEGImages</folder>\n'
                f"  <filename>{frame_stem(frame)}.jpg</filename>\n"
                f"  <size><width>{width}</width><height>{height}</height><depth>3</depth></size>\n"
                f"  <segmented>0</segmented>\n{objects}</annotation>\n"
            )
    with out.open() as file:
        file.writelines(f"{frame_stem(frame)}\n" for frame in frames)
    # Without this list, datumaro and CVAT know only the twenty classes of the VOC challenge.
    with out.open("dataset_meta.json") as file:
        json.dump({"labels": list(out.classes)}, file)
    out.notes.say("Pascal VOC counts whole pixels, so the boxes were rounded.")


def _object(out: Outgoing, label: str, annotation: Annotation) -> str:
    box = on_picture(out, annotation.box)
    if box is None:
        return ""
    left, top, right, bottom = whole_pixels(box, *out.size)
    return (
        f"  <object>\n    <name>{escaped(label)}</name>\n    <pose>Unspecified</pose>\n"
        f"    <truncated>{box != annotation.box:d}</truncated>\n    <difficult>0</difficult>\n"
        f"    <occluded>{annotation.occluded:d}</occluded>\n"
        f"    <bndbox><xmin>{left + 1}</xmin><ymin>{top + 1}</ymin>"
        f"<xmax>{right}</xmax><ymax>{bottom}</ymax></bndbox>\n  </object>\n"
    )
