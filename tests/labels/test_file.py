import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels import Project, edits, project_path, read_project
from tracker.labels.model import Annotation, Attribute, AttributeKind, Doubt, Labels, Source, Track
from tracker.labels.reader import DifferentVideo
from tracker.labels.runs import recorded_run
from tracker.labels.storage import StorageError
from tracker.video.writing import write_video

BOX = Box(1, 2, 30, 40)


@pytest.fixture
def saved(video):
    path = project_path(video.path)
    with Project.open(path, video) as project:
        edits.hold(project, edits.add_track(project, 0, BOX), range(2000))
    return path


def test_the_project_is_one_file_and_only_once_there_is_work(video, saved):
    unused = SimpleNamespace(path=video.path.with_name("other.mp4"), fingerprint="other")
    Project.open(project_path(unused.path), unused).close()
    assert sorted(path.name for path in saved.parent.iterdir()) == ["clip.mp4", "clip.mp4.ect"]


def test_a_second_writer_is_refused_but_readers_see_every_edit(project, video):
    edits.add_track(project, 0, BOX)
    with pytest.raises(UserError, match="another window"):
        Project.open(project.path, video)
    edits.relabel(project, 1, "car")
    assert read_project(project.path) == project.labels()


def test_video_and_project_move_together(video, saved, tmp_path):
    folder = tmp_path / "déjà 100% vu?"
    folder.mkdir()
    for path in (video.path, saved):
        shutil.move(path, folder)
    with Project.open(folder / saved.name) as project:
        assert project.video_path == folder / "clip.mp4"


def test_a_different_video_is_noticed_and_can_be_linked(video, saved):
    video.fingerprint = "the second"
    with pytest.raises(DifferentVideo):
        Project.open(saved, video)
    with Project.open(saved) as project:
        project.link(video)
    Project.open(saved, video).close()


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


DAMAGE = {
    "newer": lambda path: run_sql(path, "PRAGMA user_version = 2"),
    "another program's": lambda path: run_sql(path, "PRAGMA application_id = 7"),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:50_000]),
    "overwritten": lambda path: path.write_bytes(
        (data := path.read_bytes())[:-9000] + bytes(8000) + data[-1000:]
    ),
    "text": lambda path: path.write_text("frame,x,y,w,h\n" * 100),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_or_newer_project_is_refused_untouched(video, saved, kind):
    DAMAGE[kind](saved)
    before = saved.read_bytes()
    for attempt in (lambda: Project.open(saved, video), lambda: read_project(saved)):
        with pytest.raises(UserError, match="newer" if kind == "newer" else "damaged"):
            attempt()
    assert saved.read_bytes() == before
    assert len(list(saved.parent.iterdir())) == 2


def test_a_full_disk_changes_nothing_and_work_goes_on_elsewhere(project, video, tmp_path):
    track = edits.add_track(project, 0, BOX)
    project.db.execute("PRAGMA project.max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        edits.hold(project, track, range(2000))
    assert project.span(track) == range(1)
    with pytest.raises(UserError, match="already exists"):
        project.move_to(video.path, video)
    project.move_to(tmp_path / "elsewhere.ect", video)
    edits.hold(project, track, range(2000))
    assert len(read_project(tmp_path / "elsewhere.ect").tracks[0].boxes) == 2000
    assert project.video_path == video.path
    project.undo()
    project.undo()
    assert project.labels() == Labels()


def test_a_version_1_project_opens(tmp_path):
    path = shutil.copy(Path(__file__).with_name("version-1.ect"), tmp_path)
    lit = {"lights": "on"}
    with Project.open(path) as project:
        assert project.labels() == Labels(
            [
                Track(
                    1,
                    "car",
                    {
                        0: Annotation(Box(10, 20, 30.5, 40), attributes=lit),
                        1: Annotation(Box(12, 20, 30, 40), Source.TRACKED, 0.75, True, True, Doubt.WEAK, lit),
                    },
                    "#ffb020",
                    {"parked": False},
                ),
                Track(2, "pièton", {5: Annotation(Box(1, 2, 3, 4), Source.INTERPOLATED, 0.5)}, "#2fc6f6"),
            ],
            [
                Attribute("lights", AttributeKind.CHOICE, True, ("on", "off")),
                Attribute("parked", AttributeKind.CHECKBOX),
            ],
        )
        assert (project.outside_marks(1), project.tracks[2].locked) == ([2], True)
        assert recorded_run(project, 1, 1).choice.name == "ct"


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "projects.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    write_video("clip.mp4", np.zeros((31, 16, 16, 3), np.uint8), 25)
    exec(page.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out.splitlines()[10] == "car 10 70.0 70.0 48.0 48.0 interpolated"
