"""Files that other tools wrote. The expected boxes were worked out from the files' own numbers."""

import json

import pytest

from tracker.errors import UserError
from tracker.formats import read_labels
from tracker.labels.model import Source

# File; tracks; boxes; then one box, by its track and frame.
SAMPLES = [
    ("coco/mmtrack_cocovid.json", 5, 10, 2, 4, (182.2019, 227.8284, 8.4784, 14.8189)),
    ("coco/mmtrack_tao.json", 2, 4, 3, 1, (332, 377, 108, 103)),
    ("cvat_video/dagshub/sample_video.xml", 2, 9, 1, 4, (420, 200, 150, 100)),
    ("cvat_video/datumaro/annotations.xml", 1, 1, 0, 10, (3, 4, 7, 1)),
    ("cvat_video/kabr/DJI_tracks.xml", 2, 52, 0, 15, (2012, 1882, 122, 96)),
    ("got10k/mmtrack_fixture", 1, 2, 1, 1, (1, 1, 100, 100)),
    ("label_studio_video/dagshub_sample_task.json", 2, 10, 2, 4, (420, 200, 150, 100)),
    ("lasot/basketball-1/groundtruth.txt", 1, 1085, 1, 1, (347, 135, 20, 19)),
    ("lasot/yoyo-7", 1, 3721, 1, 3, (526, 122, 52, 29)),
    ("mot/TUD-Campus", 8, 359, 1, 0, (398, 181, 121, 229)),
    ("mot/TUD-Stadtmitte/gt/gt.txt", 10, 1156, 2, 0, (180, 94, 75.808, 227.01)),
    ("mot/datumaro/gt/gt.txt", 1, 1, 1, 0, (0, 4, 4, 8)),
    ("mot/results/TUD-Campus.txt", 13, 222, 3, 1, (115.37, 264.2, 62.858, 142.64)),
    ("mot/xanylabeling/gt/gt.txt", 22, 1704, 7, 0, (756, 271, 11, 15)),
    ("otb/Crossing/groundtruth_rect.txt", 1, 120, 1, 1, (201, 149, 19, 49)),
    ("otb/DragonBaby", 1, 113, 1, 0, (159, 82, 56, 65)),
    ("vot/mmtrack_video-1/vot2018_gt_for_eval.txt", 1, 25, 1, 0, (367, 101, 41, 16)),
    ("vot/mmtrack_video-2/vot2018_gt_for_eval.txt", 1, 25, 1, 1, (75, 76, 369, 150)),
]


@pytest.fixture
def samples(test_data):
    return test_data / "formats"


@pytest.mark.parametrize(("name", "tracks", "boxes", "track", "frame", "box"), SAMPLES)
def test_a_sample_is_recognised_and_has_the_right_boxes(samples, name, tracks, boxes, track, frame, box):
    found = {each.id: each for each in read_labels(samples / name).labels.tracks}
    assert (len(found), sum(len(each.boxes) for each in found.values())) == (tracks, boxes)
    assert found[track].boxes[frame].box == pytest.approx(box, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("mot/xanylabeling", "counted from 0"),
        ("mot/datumaro", "track of its own"),
        ("cvat_video/datumaro", "polyline passed over: 2"),
    ],
)
def test_an_odd_sample_says_what_was_done(samples, name, note):
    assert note in " ".join(read_labels(samples / name).notes)


@pytest.mark.parametrize("name", ["opossum_snow_short_1.json", "opossum_snow_short_2.json"])
def test_label_studio_predictions_need_a_size(samples, name):
    path = samples / "label_studio_video" / name
    with pytest.raises(UserError, match="--video"):
        read_labels(path)

    class Longer:
        width, height = 200, 100

        def __len__(self):
            return 35

    regions = json.loads(path.read_text())[0]["result"]
    for region, track in zip(regions, read_labels(path, video=Longer()).labels.tracks, strict=True):
        last = region["value"]["sequence"][-1]
        assert max(track.boxes) == last["frame"] - 1
        box = track.boxes[max(track.boxes)]
        assert box.box == pytest.approx((last["x"] * 2, last["y"], last["width"] * 2, last["height"]))
        assert (box.source, box.confidence) == (Source.TRACKED, last["score"])


def test_coco_without_frame_numbers_is_matched_by_file_name(samples, image_folder, video):
    path = samples / "coco/datumaro_instances_val.json"
    with pytest.raises(UserError, match="no frame numbers"):
        read_labels(path, video=video)
    with image_folder(["a.jpg", "b.jpg"]) as folder:
        tracks = read_labels(path, video=folder).labels.tracks
    assert [(t.label, list(t.boxes), t.boxes[1].box) for t in tracks] == [
        ("a", [1], (0, 0, 1, 2)),
        ("b", [1], (0, 0, 1, 9)),
    ]


def test_coco_images_that_the_folder_lacks_are_passed_over(samples, image_folder):
    with image_folder(["2007_000549.jpg", "2007_005688.jpg"]) as folder:
        labels, notes = read_labels(samples / "coco/toy_example_coco.json", video=folder)
    assert [list(track.boxes) for track in labels.tracks] == [[0], [1], [1]]
    assert "not being in the folder: 8" in " ".join(notes)
