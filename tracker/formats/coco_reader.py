"""COCO, in: as CVAT, CocoVID and TAO write it."""

import math
import re
from pathlib import PurePosixPath
from typing import Any

from tracker.box import Box
from tracker.formats.attributes import carried_annotation
from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.json_text import is_yes, json_document, whole
from tracker.formats.notes import listed
from tracker.formats.shapes import TURNED, turned
from tracker.labels.model import Source

CROWD = "iscrowd"
# How CVAT names the frames of a video.
_FRAME_NAME = re.compile(r"frame_(\d{6,})\.\w+")


def read(incoming: Incoming) -> None:
    with json_document(incoming, "COCO") as document:
        if not isinstance(document, dict):
            raise Malformed("this is not a COCO data set, which is one object with images and annotations")
        images = _images_of_one_video(incoming, document)
        frames = _frames(incoming, images)
        known = {image["id"] for image in document["images"]}
        if len(sizes := {(image.get("width"), image.get("height")) for image in images}) == 1:
            width, height = sizes.pop()
            incoming.footage.size = (whole(width), whole(height)) if width and height else None
        names = {_id(category["id"]): str(category["name"]) for category in document.get("categories") or ()}
        for number, entry in enumerate(incoming.watched(document["annotations"]), 1):
            incoming.place = f"annotation {number}"
            if entry["image_id"] not in known:
                raise Malformed(f"there is no image with the id {entry['image_id']!r}")
            if entry["image_id"] in frames:
                _add(incoming, entry, frames[entry["image_id"]], names)


def _add(incoming: Incoming, entry: dict[str, Any], frame: int, names: dict[Any, str]) -> None:
    if not entry.get("bbox"):
        incoming.notes.count("Annotations with no box passed over")
        return
    if entry.get("segmentation") or entry.get("keypoints"):
        incoming.notes.count("Outlines and keypoints passed over, though their boxes were kept")
    box, fields = Box._make(map(float, entry["bbox"])), entry.get("attributes") or {}
    if is_yes(fields.pop("outside", False)):
        return
    if degrees := float(fields.pop("rotation", 0)):
        box = turned(box, degrees, box.centre)
        incoming.notes.count(TURNED)
    key = fields.pop("track_id", None)
    if key is None:
        key = entry.get("track_id", entry.get("instance_id"))
    if (key := _id(key)) in (None, -1):
        key = None
        incoming.notes.count("Boxes with no track id, each made a track of its own")
    source = Source.TRACKED if "score" in entry else Source.MANUAL
    if not is_yes(fields.pop("keyframe", True)):
        source = Source.INTERPOLATED
    occluded = is_yes(fields.pop("occluded", entry.get("occluded")))
    if is_yes(entry.get(CROWD)):
        fields[CROWD] = True
    annotation = carried_annotation(box, source, entry.get("score", 1.0), occluded, fields)
    for name, value in list(fields.items()):
        if type(value) in (int, float) and math.isfinite(value):
            fields[name] = float(value)
        elif not isinstance(value, bool | str):
            del fields[name]
            incoming.notes.count("Attribute values passed over, being neither text, a number nor a yes or no")
    category = _id(entry.get("category_id"))
    label = names.get(category) or ("" if category is None else f"class {category}")
    incoming.add(incoming.track(key, label), frame, annotation)


def _id(value: Any) -> Any:
    """3, 3.0 and "3" are the same id."""
    return (
        whole(value) if isinstance(value, float) or (isinstance(value, str) and value.isdecimal()) else value
    )


def _images_of_one_video(incoming: Incoming, document: dict[str, Any]) -> list[dict[str, Any]]:
    images = document["images"]
    ids = {image.get("video_id") for image in images}
    if len(ids) <= 1:
        return images
    names = {video["id"]: video.get("name") or video.get("file_name") for video in document.get("videos", ())}
    chosen = incoming.choose_video({key: str(names.get(key) or key) for key in ids})
    return [image for image in images if image.get("video_id") == chosen]


def _frames(incoming: Incoming, images: list[dict[str, Any]]) -> dict[Any, int]:
    """The frame of each image, by its id."""

    def numbered(field: str) -> dict[Any, int] | None:
        return {i["id"]: whole(i[field]) for i in images} if all(field in i for i in images) else None

    video, listed_frames, video_frames = incoming.video, numbered("frame_id"), numbered("frame_index")
    # TAO labels a sample of the frames: frame_id counts the sample, and frame_index the whole video.
    if video_frames and listed_frames not in (None, video_frames):
        if video is not None and len(video) > max(video_frames.values()):
            incoming.notes.say("Frames were numbered by frame_index, which fits this video, not by frame_id.")
            return video_frames
        incoming.notes.say("Frames were numbered by frame_id; with the whole video, frame_index is used.")
    if (frames := video_frames if listed_frames is None else listed_frames) is not None:
        return frames
    return _frames_by_name(incoming, {image["id"]: str(image["file_name"]) for image in images})


def _frames_by_name(incoming: Incoming, paths: dict[Any, str]) -> dict[Any, int]:
    video = incoming.video
    names = {key: PurePosixPath(path.replace("\\", "/")).name for key, path in paths.items()}
    if len(set(names.values())) < len(names):
        raise Malformed("its images have no frame numbers, and some share a file name")
    if video is not None and video.frame_name(0) is not None:
        numbers = {video.frame_name(frame): frame for frame in range(len(video))}
        if frames := {key: numbers[name] for key, name in names.items() if name in numbers}:
            incoming.notes.count("Images passed over, not being in the folder", len(names) - len(frames))
            return frames
    if all(matches := [_FRAME_NAME.fullmatch(name) for name in names.values()]):
        return {key: int(match[1]) for key, match in zip(names, matches, strict=True) if match}
    raise Malformed(
        f"its images ({listed(names.values(), 2)}) have no frame numbers, so they can only be matched by "
        "file name to a folder of those images; open that folder, or give it with --video"
    )
