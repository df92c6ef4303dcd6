"""The examples in the pages on video, the command line and evaluation run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.batch.moving import FRAMES, true_box, write_clip
from tracker import open_video
from tracker.cli.main import main
from tracker.labels import Project, edits, project_path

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


def test_python():
    (example,) = blocks("video.md", "python")
    exec(example, {})
