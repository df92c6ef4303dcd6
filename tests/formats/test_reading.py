import io
import json
import zipfile

import pytest

from tracker.errors import Cancelled, UserError
from tracker.formats import text


def cvat(*boxes, meta="<size>10</size>"):
    """Boxes are (frame, x, outside)."""
    rows = "".join(
        f'<box frame="{frame}" outside="{outside}" keyframe="1" xtl="{x}" ytl="0" xbr="{x + 10}" ybr="20"/>'
        for frame, x, outside in boxes
    )
    return f'<annotations><meta><job>{meta}</job></meta><track id="0" label="a">{rows}</track></annotations>'


def region(*keys, **more):
    """Keys are (frame, x, enabled)."""
    sequence = [
        {"frame": n, "x": x, "y": 0, "width": 10, "height": 20, "enabled": on, **more} for n, x, on in keys
    ]
    value = {"sequence": sequence, "framesCount": 8, "labels": ["a"]}
    return {"type": "videorectangle", "original_width": 100, "original_height": 100, "value": value}


def task(*regions, video="a.mp4"):
    return {"data": {"video": video}, "annotations": [{"result": list(regions)}]}


def lefts(imported):
    return {frame: each.box.x for frame, each in imported.labels.tracks[0].boxes.items()}


def test_cvat_is_interpolated_stops_when_outside_and_runs_to_the_end(read):
    imported = read("a.xml", cvat((0, 0, 0), (2, 10, 0), (3, 10, 1), (7, 50, 0)))
    assert lefts(imported) == {0: 0, 1: 5, 2: 10, 7: 50, 8: 50, 9: 50}
    assert imported.labels.tracks[0].boxes[1].source == "interpolated"
    assert imported.labels.tracks[0].outside == [3]


def test_cvat_with_a_frame_step_has_boxes_only_on_its_own_frames(read):
    meta = "<start_frame>10</start_frame><stop_frame>19</stop_frame><frame_filter>step=3</frame_filter>"
    assert lefts(read("a.xml", cvat((10, 0, 0), (16, 20, 0), meta=meta))) == {10: 0, 13: 10, 16: 20, 19: 20}


def test_a_box_that_cvat_interpolated_inherits_no_approval(read):
    ours = '<attribute name="ect_source">manual</attribute><attribute name="ect_approved">true</attribute>'
    xml = cvat((9, 0, 0)).replace('keyframe="1"', 'keyframe="0"').replace("/>", f">{ours}</box>")
    box = read("a.xml", xml).labels.tracks[0].boxes[9]
    assert (box.source, box.approved, box.attributes) == ("interpolated", False, None)


def test_cvat_for_images_is_read_too(read):
    box = '<box label="a" xtl="1" ytl="2" xbr="4" ybr="6"><attribute name="track_id">7</attribute></box>'
    (track,) = read("a.xml", f'<annotations><image id="5">{box}</image></annotations>').labels.tracks
    assert (track.id, track.boxes[5].box) == (7, (1, 2, 3, 4))


def test_a_disabled_keyframe_of_label_studio_is_itself_visible(read):
    imported = read("a.json", json.dumps([task(region((1, 0, True), (3, 10, False), (6, 50, True)))]))
    assert lefts(imported) == {0: 0, 1: 5, 2: 10, 5: 50, 6: 50, 7: 50}


def test_rotated_boxes_become_the_upright_box_round_them(read):
    studio = read("a.json", json.dumps(task(region((1, 50, False), rotation=90))))
    assert studio.labels.tracks[0].boxes[0].box == pytest.approx((30, 0, 20, 10))
    xml = read("a.xml", cvat((9, 0, 0)).replace("<box", '<box rotation="90"'))
    assert xml.labels.tracks[0].boxes[9].box == pytest.approx((-5, 5, 20, 10))
    assert "Rotated" in xml.notes[0]


def test_of_several_tasks_the_one_for_this_video_is_read(read, video):
    tasks = [task(region((1, 0, False))), task(region((2, 50, False)), video="/upload/1/0a1b2c3d-clip.mp4")]
    with pytest.raises(UserError, match="2 videos"):
        read("a.json", json.dumps(tasks))
    assert lefts(read("a.json", json.dumps(tasks), video=video)) == {1: 80}


def test_coco_from_cvat_is_numbered_by_its_file_names(read):
    fields = {"track_id": 0, "occluded": True, "rotation": 0, "keyframe": False}
    document = {
        "images": [{"id": 1, "file_name": "frame_000042.PNG"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4], "attributes": fields}],
    }
    box = read("a.json", json.dumps(document)).labels.tracks[0].boxes[42]
    assert (box.occluded, box.source, box.attributes) == (True, "interpolated", None)


@pytest.mark.parametrize(
    ("flags", "content"),
    [("absence.label", "0\n1\n0\n"), ("out_of_view.txt", "0,1,0"), ("full_occlusion.txt", "0,1")],
)
def test_flag_files_are_trusted_over_boxes(read, tmp_path, flags, content):
    (tmp_path / flags).write_text(content)
    assert lefts(read("groundtruth.txt", "1,1,5,5\n2,1,5,5\n3,1,5,5\n")) == {0: 1, 2: 3}


def test_vot_has_nan_for_absence_and_short_tag_files(read, tmp_path):
    (tmp_path / "occlusion.tag").write_text("1\n")
    boxes = read("groundtruth.txt", "1,1,5,5\nNaN,NaN,NaN,NaN\n3,1,5,5\n").labels.tracks[0].boxes
    assert {frame: box.occluded for frame, box in boxes.items()} == {0: True, 2: False}


def test_mot_keeps_ignored_rows_apart_and_scores_as_confidence(read):
    truth = read("gt.txt", "1,1,5,5,5,5,0,7,0.2\n").labels.tracks[0]
    assert (truth.label, truth.attributes, truth.boxes[0].occluded) == ("class 7", {"ignored": True}, True)
    result = read("det.txt", "1,-1,5,5,5,5,0.4,-1,-1,-1\n" * 2).labels.tracks
    assert [(track.boxes[0].source, track.boxes[0].confidence) for track in result] == [("tracked", 0.4)] * 2


def _zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


REFUSED = {
    "four numbers": ("a.txt", "1,2,3,4\n", "--from otb or vot"),
    "bare CVAT MOT": ("gt.txt", "1,1,5,5,5,5,1,1,1.0\n", "--from mot or mot-cvat"),
    "blank OTB line": ("groundtruth_rect.txt", "1,2,3,4\n\n1,2,3,4\n", "line 2: a blank line"),
    "short first OTB line": ("groundtruth_rect.txt", "1,2,3\n1,2,3,4\n", "line 1: the line has 3 numbers"),
    "spoilt first OTB line": ("groundtruth_rect.txt", "#N/A,2,3,4\n1,2,3,4\n", "line 1: '#N/A' is not a"),
    "MOT cut short": ("gt.txt", "1,1,5,5,5,5,1,1,1\n2,1,5,5,5,5", "line 2: the row has 6 cells"),
    "entities": ("a.xml", '<!DOCTYPE a [<!ENTITY e "x">]><annotations>&e;</annotations>', "never expanded"),
    "deep XML": ("a.xml", "<annotations>" + "<a>" * 200, "nested deeper"),
    "deep JSON": ("a.json", "[" * 100_000, "nested deeper"),
    "XML cut short": ("a.xml", cvat((0, 0, 0))[:-20], "line 1: the XML is damaged"),
    "box without a corner": ("a.xml", cvat((0, 0, 0)).replace("xtl", "x"), "lacks its 'xtl'"),
    "endless interpolation": ("a.xml", cvat((0, 0, 0), (10**12, 0, 0)), "limit"),
    "endless task": ("a.xml", cvat((0, 0, 0), meta=f"<size>{10**30}</size>"), "limit"),
    "JSON cut short": ("a.json", '{"images": [\n{"id"', "line 2: the JSON is damaged"),
    "other JSON": ("a.json", '{"name": "x"}', "neither COCO nor Label Studio"),
    "wrong types": ("a.json", '{"images": [3], "annotations": []}', "not what COCO has"),
    "not a zip": ("a.zip", "text", "not a zip"),
    "zip of something else": ("a.zip", _zipped("a.png", "x"), "no label file"),
    "binary": ("a.mp4", b"\0\0\0 ftypisom", "not a label file"),
}


@pytest.mark.parametrize(("name", "content", "message"), REFUSED.values(), ids=REFUSED)
def test_ambiguous_or_bad_input_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


def test_the_size_limit_is_on_what_a_zip_unpacks_to(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10_000)
    with pytest.raises(UserError, match="larger than the limit"):
        read("a.zip", _zipped("task/annotations.xml", " " * 20_000))


def test_labels_that_outlast_the_video_are_refused(read, video):
    with pytest.raises(UserError, match=r"frame 12, but clip\.mp4 has frames 0 to 11"):
        read("a.csv", "frame,x,y,w,h\n12,1,1,5,5\n", video=video)


def test_an_import_can_be_cancelled(read):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        read("a.xml", cvat((0, 0, 0)), progress=cancel)
