"""Label Studio's video rectangles: keyframes in percent, on frames that count from 1."""

import json
import re
from functools import cache
from typing import Any
from urllib.parse import unquote

from tracker.box import Box
from tracker.formats.incoming import Incoming, Keyframe, Malformed
from tracker.formats.json_text import is_yes, json_document, whole
from tracker.formats.outgoing import Outgoing
from tracker.formats.shapes import TURNED, turned
from tracker.labels.model import Annotation, Source

_KEYFRAME = '{"frame":%d,"enabled":%s,"rotation":0,"x":%.6f,"y":%.6f,"width":%.6f,"height":%.6f%s%s}'


def read(incoming: Incoming) -> None:
    with json_document(incoming, "Label Studio's video JSON") as document:
        for number, result in enumerate(_results(incoming, document), 1):
            incoming.place = f"region {number}"
            if str(result["type"]).strip().lower() == "videorectangle":
                _add_track(incoming, result)
            else:
                incoming.notes.count(f"Results of the type {result['type']} passed over")


def _results(incoming: Incoming, document: Any) -> list[dict[str, Any]]:
    """The regions of one annotation of one task. The file may start at any of those three levels."""
    items = document if isinstance(document, list) else [document]
    if not items or "value" in items[0]:
        return items
    if "result" not in items[0]:
        if not {"annotations", "predictions", "data"} & {*items[0]}:
            raise Malformed("this is neither COCO nor Label Studio's full JSON export")
        names = {n: unquote(str(task.get("data", {}).get("video", n))) for n, task in enumerate(items)}
        task = items[incoming.choose_video(names) if len(items) > 1 else 0]
        done = [item for item in task.get("annotations") or () if not item.get("was_cancelled")]
        items = done or task.get("predictions") or [{"result": []}]
    incoming.notes.count("Other annotations of the same video passed over", len(items) - 1)
    return max(reversed(items), key=lambda item: bool(item.get("ground_truth")))["result"]


def _add_track(incoming: Incoming, result: dict[str, Any]) -> None:
    value, footage = result["value"], incoming.footage
    if incoming.video is not None:
        footage.size = incoming.video.width, incoming.video.height
    elif result.get("original_width") and result.get("original_height"):
        footage.size = whole(result["original_width"]), whole(result["original_height"])
    if footage.size is None:
        raise Malformed("its boxes are in percent of a picture whose size it does not say; give --video")
    if value.get("framesCount"):
        footage.frames = whole(value["framesCount"])
    across, down = footage.size[0] / 100, footage.size[1] / 100
    keyframes = []
    for key in incoming.watched(value["sequence"]):
        x, y, w, h = float(key["x"]), float(key["y"]), float(key["width"]), float(key["height"])
        box = Box(x * across, y * down, w * across, h * down)
        if key.get("rotation") and (degrees := float(key["rotation"])):
            box = turned(box, degrees, box[:2])
            incoming.notes.count(TURNED)
        annotation = Annotation(box)
        if key.get("score") is not None:
            annotation = Annotation(box, Source.TRACKED, min(1.0, max(0.0, float(key["score"]))))
        keyframes.append(
            Keyframe(whole(key["frame"]) - 1, annotation, True, is_yes(key.get("enabled", True)))
        )
    labels = value.get("labels") or [""]
    if isinstance(labels, str):
        labels = [labels]
    incoming.notes.count("Labels after a region's first passed over", len(labels) - 1)
    ours = re.fullmatch(r"track-(\d{1,10})", str(result.get("id")))
    incoming.add_keyframes(incoming.track(ours and int(ours[1]), str(labels[0])), keyframes)


def write(out: Outgoing) -> None:
    (width, height), footage = out.size, out.footage
    across, down = 100 / width, 100 / height
    length: dict[str, float] = {"framesCount": footage.frames} if footage.frames else {}
    if footage.frames and footage.fps:
        length["duration"] = footage.frames / footage.fps
        out.notes.say(f'Label Studio counts frames by time: give its Video tag frameRate="{footage.fps:g}".')
    time = cache(lambda frame: "" if (seconds := out.timestamp(frame)) is None else f',"time":{seconds:.6f}')
    with out.open() as file:
        file.write(f'[{{"data":{json.dumps({"video": footage.name})},"annotations":[{{"result":[')
        for number, track in enumerate(out.watched(out.labels.tracks)):
            region = {
                "id": f"track-{track.id}",
                "type": "videorectangle",
                "from_name": "box",
                "to_name": "video",
            }
            sizes = {"original_width": width, "original_height": height}
            opening = json.dumps({**region, **sizes, "value": {"labels": [track.label], **length}})[:-2]
            file.write(f'{"," * bool(number)}\n{opening},"sequence":[')
            for count, (frame, annotation, continues) in enumerate(out.each_box(track)):
                x, y, w, h = annotation.box
                is_drawn = annotation.source is Source.MANUAL and annotation.confidence == 1
                score = "" if is_drawn else f',"score":{annotation.confidence:.4f}'
                enabled = "true" if continues else "false"
                file.write(",\n" if count else "\n")
                file.write(
                    _KEYFRAME
                    % (frame + 1, enabled, x * across, y * down, w * across, h * down, time(frame), score)
                )
            file.write("]}}")
        file.write("\n]}]}]\n")
