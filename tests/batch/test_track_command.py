"""`ect track` with a box or with keyframes."""

import csv
import shutil
from pathlib import Path

import pytest

from tests.batch.moving import FRAMES, true_box, write_clip
from tracker.box import iou
from tracker.cli import track as command
from tracker.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, moving_clip):
    shutil.copy(moving_clip, tmp_path / "clip.mp4")
    monkeypatch.chdir(tmp_path)


def track(words):
    assert main(["track", *words.split(), "-o", "out.csv", "--tracker", "kcf"]) == 0
    with Path("out.csv").open() as file:
        return list(csv.DictReader(file))


def box_of(row):
    return tuple(float(row[key]) for key in "xywh")


def test_a_box_is_followed_from_its_frame_to_the_end():
    rows = track("clip.mp4 --box 30,35,32,32 --frame 5")
    assert [int(row["frame"]) for row in rows] == list(range(5, FRAMES))
    assert [row["source"] for row in rows] == ["manual"] + ["tracked"] * (FRAMES - 6)
    assert all(iou(box_of(row), true_box(int(row["frame"]))) > 0.6 for row in rows)
    assert sorted(path.name for path in Path().iterdir()) == ["clip.mp4", "out.csv"]


def test_it_runs_to_the_end_after_a_loss():
    write_clip("lost.mp4", gone=(10, 11))
    rows = {int(row["frame"]): row for row in track("lost.mp4 --box 20,30,32,32")}
    assert float(rows[5]["confidence"]) > 0.5 > float(rows[10]["confidence"])
    assert iou(box_of(rows[FRAMES - 1]), true_box(FRAMES - 1)) > 0.5


@pytest.mark.parametrize("box", ["-10,-5,130,100", "30,30,4,20", "0,0,160,120"])
def test_awkward_boxes_just_work(box):
    # They hold no object, so how long the tracker keeps them is chance.
    rows = track(f"clip.mp4 --box {box} --frame 26")
    assert [(row["frame"], row["source"]) for row in rows[:2]] == [("26", "manual"), ("27", "tracked")]


def test_keyframes_of_several_tracks_are_filled_and_kept_as_given():
    Path("keys.csv").write_text(
        "frame,track,label,x,y,w,h,source,approved,box:pose\n"
        "4,7,square,28.25,34,32,32,manual,0,up\n"
        "9,7,square,1,2,3,4,tracked,1,up\n"
        "10,7,square,1,2,3,4,tracked,0,up\n"
        "20,7,square,60,50,32,32,manual,0,down\n"
        "12,9,corner,44,42,20,20,manual,0,\n"
    )
    rows = {(int(row["track"]), int(row["frame"])): row for row in track("clip.mp4 --keyframes keys.csv")}
    assert all(iou(box_of(rows[7, n]), true_box(n)) > 0.6 for n in range(FRAMES) if n != 9)
    assert (box_of(rows[7, 4]), rows[7, 4]["source"]) == ((28.25, 34, 32, 32), "manual")
    assert box_of(rows[7, 9]) == (1, 2, 3, 4)
    assert [rows[7, n]["box:pose"] for n in (0, 19, 20, 29)] == ["up", "up", "down", "down"]
    assert rows[9, 13]["label"] == "corner"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("missing.mp4 --box 1,1,9,9 -o out.csv", "There is no video"),
        ("keys.csv --box 1,1,9,9 -o out.csv", "not a video"),
        ("clip.mp4 --box 500,1,9,9 -o out.csv", "outside the 160x120 picture"),
        ("clip.mp4 --box 1,1,0,9 -o out.csv", "has no size"),
        ("clip.mp4 --box 1,1,9 -o out.csv", "four finite numbers"),
        ("clip.mp4 --box 1,1,nan,9 -o out.csv", "four finite numbers"),
        ("clip.mp4 --box a,b,c,d -o out.csv", "four numbers"),
        ("clip.mp4 --box 1,1,9,9 --frame 30 -o out.csv", "frames 0 to 29"),
        ("clip.mp4 --box 1,1,9,9 --frame -1 -o out.csv", "frames 0 to 29"),
        ("clip.mp4 --box 1,1,9,9 -o nowhere/out.csv", "cannot be written"),
        ("clip.mp4 --box 1,1,9,9 -o clip.mp4", "one of the inputs"),
        ("clip.mp4 --box 1,1,9,9", "-o boxes.csv"),
        ("clip.mp4 --box 1,1,9,9 -o out.csv --tracker nope", "no tracker 'nope'"),
        ("clip.mp4 clip.mp4 --box 1,1,9,9 -o out.csv", "for one video"),
        ("clip.mp4 --keyframes keys.csv -o keys.csv", "one of the inputs"),
        ("clip.mp4 --keyframes keys.csv -o out.csv", "Track 1, frame 3: The box 900,1,9,9 lies outside"),
        ("clip.mp4 --keyframes missing.csv -o out.csv", "There is no file"),
        ("clip.mp4 --keyframes tracked.csv -o out.csv", "no keyframe"),
        ("clip.mp4 -o out.csv", "goes with --box or --keyframes"),
        ("clip.mp4", "has no project"),
    ],
)
def test_bad_input_is_one_sentence_before_any_work(words, cause, capsys, monkeypatch):
    monkeypatch.setattr(command, "create_with_progress", lambda choice: pytest.fail("the work began"))
    Path("keys.csv").write_text("frame,x,y,w,h\n3,900,1,9,9\n")
    Path("tracked.csv").write_text("frame,x,y,w,h,source\n3,9,1,9,9,tracked\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["track", *words.split()]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
