"""`ect track` on projects."""

import shutil

import pytest

from tests.batch.moving import FRAMES, true_box
from tracker import open_video
from tracker.batch import projects
from tracker.box import iou
from tracker.cli.main import main
from tracker.labels import Project, edits, project_path, read_project
from tracker.labels.model import Source


@pytest.fixture
def keyframed(tmp_path, moving_clip):
    def make(name):
        path = shutil.copy(moving_clip, tmp_path / name)
        with open_video(path) as video, Project.open(project_path(path), video) as project:
            track = edits.add_track(project, 0, true_box(0))
            for frame in (10, 20):
                edits.set_box(project, track, frame, true_box(frame))
        return path

    return make


def track(*words):
    return main(["track", *map(str, words), "--tracker", "kcf"])


def is_whole(video):
    boxes = read_project(project_path(video)).tracks[0].boxes
    manual = [frame for frame, each in boxes.items() if each.source is Source.MANUAL]
    return manual == [0, 10, 20] and all(
        n in boxes and iou(boxes[n].box, true_box(n)) > 0.6 for n in range(FRAMES)
    )


def test_it_goes_on_past_bad_inputs_and_reports_them(keyframed, tmp_path, capsys):
    first, damaged, last = map(keyframed, ["a.mp4", "b.mp4", "c.mp4"])
    project_path(damaged).write_bytes(b"no project" * 100)
    assert track(first, damaged, tmp_path / "missing.mp4", project_path(last)) == 1
    assert is_whole(first)
    assert is_whole(last)
    assert capsys.readouterr().err.splitlines()[-1].startswith("ect: 2 of 4 failed")
    assert project_path(damaged).read_bytes() == b"no project" * 100


def test_an_interrupted_batch_goes_on_where_it_stopped(keyframed, monkeypatch, capsys):
    video, started = keyframed("a.mp4"), []
    fill = projects.fill

    def interrupted_once(video, tracker, gaps):
        started.append(gaps[0].first)
        for tick in fill(video, tracker, gaps):
            if started == [1, 11] and tick.frame == 15:
                raise KeyboardInterrupt
            yield tick

    monkeypatch.setattr(projects, "fill", interrupted_once)
    monkeypatch.setattr(projects, "_PIECE_FRAMES", 10)
    monkeypatch.setattr(projects, "_SECONDS_BETWEEN_COMMITS", 0)
    assert track(video) == 130
    assert track(video) == 0
    assert started == [1, 11, 11, 21]
    assert is_whole(video)
    assert track(video) == 0
    assert "nothing to fill" in capsys.readouterr().out.splitlines()[-1]
    assert track(video, "--again") == 0
    assert started[4:] == [1, 11, 21]
