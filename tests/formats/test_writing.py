import csv
import json
import subprocess
import zipfile
from xml.etree import ElementTree

import cv2
import pytest
import yaml

from tracker.box import Box
from tracker.errors import Cancelled, UserError
from tracker.formats import FORMATS, Selection, read_labels, write_labels
from tracker.formats.table import WRITABLE
from tracker.labels.model import Annotation, Labels, Track
from tracker.video import open_video


def frames_shown(folder):
    """The frame in each image's name, once it is checked against the image's brightness."""
    frames = {int(path.stem[-6:]): cv2.imread(str(path)).mean() for path in sorted(folder.rglob("*.jpg"))}
    assert frames == pytest.approx({frame: 20 * frame + 10 for frame in frames}, abs=4)
    return list(frames)


@pytest.mark.parametrize("format", ["yolo", "voc", "coco-images"])
@pytest.mark.parametrize(
    ("selection", "frames"),
    [
        (Selection(), list(range(1, 12))),
        (Selection(every=4), [4, 8]),
        (Selection(first=3, last=7, every=2), [3, 5, 7]),
        # On frames 3, 6 and 7 the car is not approved, and would be learnt as background.
        (Selection(approved_only=True), [1, 2, 4, 5, 8, 9, 10, 11]),
    ],
)
def test_an_image_set_has_the_chosen_frames(labels, video, tmp_path, format, selection, frames):
    write_labels(labels, tmp_path / "set", format, video, selection)
    assert frames_shown(tmp_path / "set") == frames


def test_approved_only_keeps_approved_and_drawn_boxes(labels, tmp_path):
    write_labels(labels, tmp_path / "out.csv", selection=Selection(approved_only=True))
    car, person = read_labels(tmp_path / "out.csv").labels.tracks
    assert (list(car.boxes), list(person.boxes)) == ([1, 2], list(range(2, 12)))


def test_yolo_and_voc_are_clipped_and_keep_labels_as_text(video, tmp_path):
    label = "no: [a] & <b>\u2028😀"
    boxes = {0: Annotation(Box(-20, 30, 60, 30), occluded=True), 1: Annotation(Box(500, 0, 5, 5))}
    labels = Labels([Track(1, label, boxes)])
    notes = write_labels(labels, tmp_path / "yolo", "yolo", video)
    assert (
        tmp_path / "yolo/labels/train/frame_000000.txt"
    ).read_text() == "0 0.125000 0.375000 0.250000 0.250000\n"
    assert yaml.safe_load((tmp_path / "yolo/data.yaml").read_bytes())["names"] == {0: label}
    assert notes == [
        "Ultralytics YOLO cannot hold: track ids, occlusion.",
        "Boxes clipped to the picture: 1.",
        "Boxes left out, being off the picture: 1.",
    ]
    write_labels(labels, tmp_path / "voc", "voc", video)
    found = ElementTree.parse(tmp_path / "voc/Annotations/frame_000000.xml").find("object")
    assert [corner.text for corner in found.find("bndbox")] == ["1", "31", "40", "60"]
    assert [found.findtext(name) for name in ("name", "occluded", "truncated")] == [label, "1", "1"]


def test_crops_stay_inside_their_folder_whatever_the_label(labels, video, tmp_path):
    labels.tracks[0].label = "../../up"
    write_labels(labels, tmp_path / "crops", "crops", video)
    assert sorted(path.name for path in (tmp_path / "crops").iterdir()) == ["1__up", "4_person"]
    assert frames_shown(tmp_path / "crops/1__up") == [1, 2, 3, 6, 7]
    assert cv2.imread(str(tmp_path / "crops/4_person/frame_000002.jpg")).shape == (30, 20, 3)


def test_the_drawn_video_has_boxes_only_where_the_object_is(labels, video, tmp_path):
    labels.tracks[0].colour = "#ff0000"
    write_labels(labels, tmp_path / "drawn.mp4", video=video)
    with open_video(tmp_path / "drawn.mp4") as drawn:
        lower_edges = [picture[59, 25].astype(int) for picture in drawn]
    assert len(lower_edges) == 12
    assert [n for n, (red, green, _) in enumerate(lower_edges) if red - green > 60] == [1, 2, 3, 6, 7]


def test_times_are_the_files_own_at_a_variable_rate(grey_clip, tmp_path):
    uneven = tmp_path / "uneven.mkv"
    squares = ["-vf", "settb=1/1000,setpts=N*N*100", "-fps_mode", "passthrough", "-enc_time_base", "1/1000"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", grey_clip, *squares, uneven], check=True)
    labels = Labels([Track(1, "a", {5: Annotation(Box(1, 1, 5, 5))})])
    with open_video(uneven) as video:
        for name, format in [("a.csv", "csv"), ("a.json", "coco"), ("b.json", "label-studio")]:
            write_labels(labels, tmp_path / name, format, video)
    assert next(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))["time"] == "2.500000"
    assert json.loads((tmp_path / "a.json").read_text())["images"][0]["timestamp"] == 2.5
    (result,) = json.loads((tmp_path / "b.json").read_text())[0]["annotations"][0]["result"]
    assert result["value"]["sequence"][0]["time"] == 2.5


def test_an_export_says_what_was_lost(labels, tmp_path):
    assert write_labels(labels, tmp_path / "a.csv") == []
    assert write_labels(labels, tmp_path / "a.txt", "mot") == [
        "MOTChallenge cannot hold: label names, how each box was made, confidence, approval, "
        "attributes (make).",
        "Labels were written as class numbers: 1 = car, 2 = person.",
    ]


def test_an_image_set_can_be_a_zip(labels, video, tmp_path):
    write_labels(labels, tmp_path / "set.zip", "yolo", video, Selection(last=1))
    with zipfile.ZipFile(tmp_path / "set.zip") as archive:
        assert archive.namelist() == [
            "data.yaml",
            "images/train/frame_000001.jpg",
            "labels/train/frame_000001.txt",
        ]


@pytest.mark.parametrize("format", WRITABLE)
def test_a_cancelled_export_leaves_what_was_there(labels, video, tmp_path, format):
    def cancel(done, total):
        if done or total == 1:
            raise Cancelled

    path = tmp_path / f"out{FORMATS[format].suffix}"
    before = {path: b"earlier"} if path.suffix else {}
    for file, content in before.items():
        file.write_bytes(content)
    with pytest.raises(Cancelled):
        write_labels(labels, path, format, video, Selection(tracks=[1]), progress=cancel)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_nothing_precious_is_replaced(labels, video, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/thesis.txt").write_text("x")
    (tmp_path / "other.mov").write_text("x")
    (tmp_path / "camera.M2TS").write_text("x")
    (tmp_path / "link.mp4").symlink_to(video.path)
    for path, format, message in [
        (video.path, "video", "one of the inputs"),
        (tmp_path / "link.mp4", "video", "one of the inputs"),
        (tmp_path / "other.mov", "csv", "is a video"),
        (tmp_path / "camera.M2TS", "csv", "is a video"),
        (tmp_path / "clip.mp4.ect", "csv", "project"),
        (tmp_path / "mine", "yolo", "not empty"),
        (tmp_path / "nowhere/a.csv", "csv", "no folder"),
    ]:
        with pytest.raises(UserError, match=message):
            write_labels(labels, path, format, video)
