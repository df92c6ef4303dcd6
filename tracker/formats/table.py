"""The table of formats. A format's module is imported when it is first used."""

from dataclasses import dataclass
from enum import Flag, auto

from tracker.errors import UserError


class Holds(Flag):
    """What a format keeps besides each box's frame and place."""

    NOTHING = 0
    TRACKS = auto()
    LABELS = auto()
    OCCLUSION = auto()
    SOURCE = auto()
    CONFIDENCE = auto()
    APPROVAL = auto()
    ATTRIBUTES = auto()
    EVERYTHING = TRACKS | LABELS | OCCLUSION | SOURCE | CONFIDENCE | APPROVAL | ATTRIBUTES


PARTS = {
    Holds.TRACKS: "track ids",
    Holds.LABELS: "label names",
    Holds.OCCLUSION: "occlusion",
    Holds.SOURCE: "how each box was made",
    Holds.CONFIDENCE: "confidence",
    Holds.APPROVAL: "approval",
    Holds.ATTRIBUTES: "attributes",
}


@dataclass(frozen=True)
class Format:
    """`reader` and `writer` name functions of this package, as "module:name".

    A reader is given an `Incoming` to fill, and a writer an `Outgoing` to empty.
    """

    title: str
    summary: str
    reader: str | None = None
    writer: str | None = None
    # The usual ending of its file; empty where it is a folder.
    suffix: str = ""
    # Its main file's place in a folder or a zip.
    member: str = ""
    holds: Holds = Holds.NOTHING
    # It writes pictures, so it needs the video.
    pictures: bool = False
    # It is a training set: an object without a box on a written frame would be learnt as background.
    training: bool = False
    one_track: bool = False


FORMATS = {
    "csv": Format(
        "CSV", "One row a box, with all that a project knows about it.",
        "own_csv:read", "own_csv:write", ".csv", "labels.csv", Holds.EVERYTHING,
    ),
    "cvat": Format(
        "CVAT for video 1.1", "XML with tracks and attributes, to upload to a CVAT task.",
        "cvat_reader:read", "cvat_writer:write", ".xml", "annotations.xml", Holds.EVERYTHING,
    ),
    "mot": Format(
        "MOTChallenge", "Ground truth for multi-object trackers. Frames and pixels count from 1.",
        "mot:read", "mot:write", ".txt", "gt/gt.txt", Holds.TRACKS | Holds.OCCLUSION,
    ),
    "mot-cvat": Format(
        "CVAT's MOT 1.1", "MOT as CVAT reads it: a zip with the label names, and pixels from 0.",
        "mot:read_cvat", "mot:write_cvat", ".zip", "gt/gt.txt", Holds.TRACKS | Holds.OCCLUSION | Holds.LABELS,
    ),
    "coco": Format(
        "COCO with tracks", "One JSON file with frame numbers, times and track ids.",
        "coco_reader:read", "coco_writer:write", ".json", "annotations/instances_default.json",
        Holds.EVERYTHING,
    ),
    "label-studio": Format(
        "Label Studio video", "One JSON task with a video rectangle for each track.",
        "label_studio:read", "label_studio:write", ".json", "task.json",
        Holds.TRACKS | Holds.LABELS | Holds.CONFIDENCE,
    ),
    "otb": Format(
        "OTB", "One object, one line a frame. Pixels count from 1.",
        "one_object:read_otb", "one_object:write_otb", ".txt", "groundtruth_rect.txt", Holds.TRACKS,
        one_track=True,
    ),
    "vot": Format("VOT", "One object, as boxes or polygons.", "one_object:read_vot", suffix=".txt"),
    "got10k": Format("GOT-10k", "One object, with absence.label.", "one_object:read_got10k", suffix=".txt"),
    "lasot": Format("LaSOT", "One object, with its flag files.", "one_object:read_lasot", suffix=".txt"),
    "yolo": Format(
        "Ultralytics YOLO", "Labelled frames as images, with a text file each and data.yaml.",
        writer="yolo:write", member="data.yaml", holds=Holds.LABELS, pictures=True, training=True,
    ),
    "voc": Format(
        "Pascal VOC", "Labelled frames as images, with an XML file each.",
        writer="voc:write", member="ImageSets/Main/default.txt", holds=Holds.LABELS | Holds.OCCLUSION,
        pictures=True, training=True,
    ),
    "coco-images": Format(
        "COCO with images", "Labelled frames as images, with one JSON file.",
        writer="coco_writer:write_with_images", member="annotations/instances_default.json",
        holds=Holds.EVERYTHING, pictures=True, training=True,
    ),
    # Nobody expects data back from these two, so they report no loss.
    "video": Format(
        "Video with boxes", "An MP4 with the boxes and their labels drawn on it.",
        writer="drawn_video:write", suffix=".mp4", member="video.mp4", holds=Holds.EVERYTHING, pictures=True,
    ),
    "crops": Format(
        "Crops of each track", "What is inside each box, as images in a folder for each track.",
        writer="crops:write", holds=Holds.EVERYTHING, pictures=True,
    ),
}  # fmt: skip

READABLE = [name for name, format in FORMATS.items() if format.reader]
WRITABLE = [name for name, format in FORMATS.items() if format.writer]


def format_named(name: str, offered: list[str], done: str) -> Format:
    if name not in offered:
        raise UserError(f"{name!r} is not a format that can be {done}; choose one of {', '.join(offered)}.")
    return FORMATS[name]
