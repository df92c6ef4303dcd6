import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from tracker.cli.main import main
from tracker.formats import read_labels, write_labels
from tracker.labels import Project, edits, project_path
from tracker.video import open_video
from tracker.video.writing import write_video


@pytest.fixture
def convert(labels, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_labels(labels, "in.csv")
    return lambda *words: (main(["convert", *map(str, words)]), capsys.readouterr().err)


@pytest.fixture
def project(labels, grey_clip, tmp_path):
    with (
        open_video(shutil.copy(grey_clip, tmp_path)) as video,
        Project.open(project_path(video.path), video) as p,
    ):
        edits.import_labels(p, labels)


def test_the_examples_in_the_manual_run(convert, project, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    for line in examples["sh"].splitlines():
        assert convert(*line.split()[2:])[0] == 0, line
    shutil.rmtree("dataset")
    exec(examples["python"], {})
    assert (tmp_path / "dataset/data.yaml").exists()
    (tmp_path / "example.csv").write_text(examples["csv"])
    assert read_labels("example.csv").labels.tracks[0].attributes == {"make": "Saab"}


def test_a_project_does_not_take_another_video_under_its_videos_name(convert, project):
    write_video("clip.mp4", [np.zeros((120, 160, 3), np.uint8)] * 12, 25)
    assert convert("clip.mp4.ect", "set", "--to", "yolo")[0] == 1
    assert "is not the video" in convert("clip.mp4.ect", "set", "--to", "yolo", "--video", "clip.mp4")[1]


def test_a_project_brings_its_own_video(convert, project, labels, tmp_path):
    assert convert("clip.mp4.ect", "set", "--to", "yolo", "--every", 5, "--track", 4)[0] == 0
    assert sorted(path.stem for path in tmp_path.glob("set/images/train/*")) == [
        "frame_000005",
        "frame_000010",
    ]

    (tmp_path / "clip.mp4").unlink()
    assert convert("clip.mp4.ect", "out.csv") == (0, "")
    assert read_labels("out.csv").labels == labels


def test_a_size_in_the_input_makes_the_video_needless(convert, grey_clip, tmp_path):
    assert convert("in.csv", "a.xml", "--video", grey_clip)[0] == 0
    assert convert("a.xml", "b.json", "--to", "coco")[0] == 0
    assert json.loads((tmp_path / "b.json").read_text())["images"][0]["width"] == 160


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in.csv out.json", "--to, one of coco, label-studio"),
        ("in.csv out.json --to coco", "--video"),
        ("in.csv out --to voc", "--video"),
        ("in.csv out.txt --to otb", "--track"),
        ("in.csv out.txt --to vot", "not a format that can be written"),
        ("in.csv out.csv --from yolo", "not a format that can be read"),
        ("in.csv out.csv --every 0", "1 or more"),
        ("in.csv out.csv --first 500", "no boxes"),
        ("in.csv out.csv --track 9", "no track 9"),
        ("in.csv in.csv", "one of the inputs"),
        ("missing.csv out.csv", "no file missing.csv"),
        ("missing.ect out.csv", "no project file"),
    ],
)
def test_a_failure_is_one_sentence_and_leaves_nothing(convert, tmp_path, words, message):
    status, error = convert(*words.split())
    assert (status, error.count("\n")) == (1, 1)
    assert message in error
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
