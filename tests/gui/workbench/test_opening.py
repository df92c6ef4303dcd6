import shutil
import sqlite3
import subprocess
import sys

import pytest

from ect_gui import theme
from ect_gui.views import dialogs
from tracker.box import Box
from tracker.errors import Cancelled, UserError
from tracker.labels import edits, project_path, read_project
from tracker.labels.model import Annotation, Labels, Track

BOX = Box(40, 60, 48, 48)


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer to the next questions and file dialogs, in order."""
    coming = []

    async def answer(*question, **details):
        return coming.pop(0)

    monkeypatch.setattr(dialogs, "ask", answer)
    monkeypatch.setattr(dialogs, "choose_file", answer)
    yield coming
    assert coming == []


@pytest.fixture
def labelled(opened, clip):
    opened.document.add_object(0, BOX)
    opened.document.close()
    return project_path(clip)


def test_work_position_layout_and_theme_come_back(opened, make_window, wait, qtbot, clip):
    opened.document.add_object(0, BOX)
    opened.document.go_to(17)
    opened.workspace.docks["timeline"].close()
    opened.action("theme-light").trigger()
    opened.close()
    again = make_window()
    assert (again.preferences.recent, theme.colours().dark) == ([clip], False)
    wait(again.open(clip))
    qtbot.waitUntil(lambda: again.document.frame == 17)
    assert (list(again.document.tracks), again.workspace.docks["timeline"].isVisible()) == ([1], False)


@pytest.mark.parametrize("name", ["missing.mp4", "notes.txt", "notes.ect"])
def test_a_bad_file_leaves_what_is_open(opened, wait, clip, name):
    if name.startswith("notes"):
        clip.with_name(name).write_text("These are notes.")
    with pytest.raises(UserError, match=name):
        wait(opened.open(clip.with_name(name)))
    assert opened.document.video.path == clip


def test_a_second_window_is_refused(opened, make_window, wait, clip):
    with pytest.raises(UserError, match="another window"):
        wait(make_window().open(clip))


def test_a_missing_video_is_relinked(opened, labelled, answers, wait, clip):
    moved = clip.rename(clip.with_name("renamed.mp4"))
    answers += ["Locate the Video…", moved]
    for path in (labelled, labelled, moved):
        wait(opened.open(path))
        assert (opened.document.video.path, list(opened.document.tracks)) == (moved, [1])
        opened.document.close()


def test_a_different_video_is_noticed(opened, labelled, answers, wait, clip):
    clip.write_bytes(clip.read_bytes() + bytes(8))
    before = labelled.read_bytes()
    answers.append(None)
    with pytest.raises(Cancelled):
        wait(opened.open(clip))
    answers += ["Start a New Project…", clip.with_name("fresh")]
    wait(opened.open(clip))
    assert (opened.document.project.path.name, labelled.read_bytes()) == ("fresh.ect", before)
    answers.append("Use the Labels Anyway")
    wait(opened.open(labelled))
    assert list(opened.document.tracks) == [1]


def test_a_read_only_folder_moves_the_project(opened, labelled, answers, wait, clip, monkeypatch):
    connect, elsewhere = sqlite3.connect, clip.parent / "writable" / "work.ect"
    elsewhere.parent.mkdir()
    # Permissions do not stop the root user, so the lock's folder goes missing instead.
    refused = {clip.with_name("clip.mp4.ect-lock"): clip / "nowhere"}
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **options: connect(refused.get(path, path), **options)
    )
    answers += ["Choose Another Place…", elsewhere]
    for _ in range(2):
        wait(opened.open(clip))
        assert (opened.document.project.path, list(opened.document.tracks)) == (elsewhere, [1])
        opened.document.close()


def test_on_a_full_disk_the_edit_is_made_in_another_place(user, answers, qtbot, tmp_path):
    user.document.add_object(0, BOX)
    user.document.project.db.execute("PRAGMA project.max_page_count = 1")
    answers += ["Choose Another Place…", tmp_path / "roomy.ect"]
    user.document.edit(edits.hold, 1, range(3000))
    qtbot.waitUntil(lambda: user.document.project.path.name == "roomy.ect")
    assert len(read_project(tmp_path / "roomy.ect").tracks[0].boxes) == 3000


def test_a_long_edit_runs_on_a_thread_and_is_announced(opened, wait, qtbot):
    with qtbot.waitSignal(opened.document.labels_changed):
        ids = wait(
            opened.edit_in_background(
                "Importing", edits.import_labels, Labels([Track(4, "car", {0: Annotation(BOX)})])
            )
        )
    assert (ids, list(opened.document.boxes)) == ([4], [4])


def test_opening_another_video_closes_the_first(opened, wait, clip):
    other = shutil.copy(clip, clip.with_name("other.mp4"))
    wait(opened.open(other))
    assert opened.windowTitle().startswith("other.mp4")
    assert not list(clip.parent.glob("clip.mp4.ect*"))


def test_the_window_needs_no_slow_library_to_show_itself():
    code = (
        "import sys, ect_gui.window; print({'torch', 'scipy', 'av', 'cv2', 'pyqtgraph'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
