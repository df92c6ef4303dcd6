"""The examples in the reference pages run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.batch.moving import FRAMES, picture_with, true_box, write_clip
from tracker import create_tracker, open_video
from tracker.cli.main import main
from tracker.labels import Project, edits, project_path
from tracker.registry import TRACKERS, Entry

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("keys.csv").write_text(blocks("command-line.md", "csv")[0])
    for name in ("clip.mp4", "other.mp4"):
        with open_video(write_clip(name)) as video, Project.open(project_path(name), video) as project:
            edits.add_track(project, 25, true_box(25))
    Path("clips/one").mkdir(parents=True)
    shutil.copy("clip.mp4", "clips/one/video.mp4")
    rows = (",".join(map(str, (n, *true_box(n)))) for n in range(FRAMES))
    Path("clips/one/truth.csv").write_text("\n".join(["frame,x,y,w,h", *rows]))


@pytest.mark.parametrize("page", ["command-line.md", "evaluation.md"])
def test_commands(folder, page):
    commands = [shlex.split(line)[1:] for block in blocks(page, "sh") for line in block.splitlines()]
    assert commands
    for words in commands:
        # The default tracker would need a download.
        quick = ["--tracker", "kcf"] if words[0] == "track" and "--tracker" not in words else []
        assert main([*words, *quick]) == 0, words


@pytest.mark.parametrize("page", ["video.md", "python.md"])
def test_python(folder, page):
    assert blocks(page, "python")
    for example in blocks(page, "python"):
        exec(example, {})


def test_adding_a_tracker(tmp_path, monkeypatch):
    (tmp_path / "sliding.py").write_text(blocks("architecture.md", "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(TRACKERS, "sliding", Entry("Sliding", "sliding:build", "sliding:SLIDING"))
    tracker, picture = create_tracker("sliding", speed=3), picture_with(true_box(0))
    tracker.init(picture, (1, 2, 9, 9))
    assert tracker.update(picture).box == (4, 2, 9, 9)
