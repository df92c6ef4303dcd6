import pytest

from ect_gui.views import dialogs
from tracker.base import Status
from tracker.box import Box
from tracker.errors import GpuMemoryError
from tracker.labels import edits, read_project
from tracker.labels.runs import recorded_run
from tracker.snapshot import Part

SQUARE, OTHER = Box(40, 60, 48, 48), Box(20, 150, 30, 30)
WHOLE = "m" + "t" * 39


@pytest.fixture
def user(user, script):
    user.document.add_object(0, SQUARE)
    return user


def start_and_hold(user, script, qtbot, key, frame):
    script.hold_at = frame
    user.press(key)
    qtbot.waitUntil(lambda: user.document.project.span(1).stop == frame)


def test_the_picture_follows_a_run_which_is_one_undo_step(user):
    user.press("T")
    user.wait_for_tracking()
    assert (user.sources(1), user.document.shown.number) == (WHOLE, 39)
    user.press("Ctrl+Z")
    assert user.sources(1) == "m"


def test_a_pause_takes_one_frame_and_ends_with_its_snapshot(user, script, qtbot):
    frames = []
    user.window.tracking.parts_wanted = lambda: Part.MAPS
    user.window.tracking.snapshot_ready.connect(lambda track, snapshot: frames.append(snapshot.frame))
    start_and_hold(user, script, qtbot, "T", 10)
    user.press("T")
    script.go.set()
    user.wait_for_tracking()
    assert (user.sources(1), user.document.frame, frames[-1]) == (WHOLE[:11], 10, 10)


def test_backward_and_for_some_frames(user, qtbot, qapp):
    user.go_to(30)
    user.document.add_object(30, Box(130, 90, 48, 48))
    user.window.action("reach-frames").trigger()
    qtbot.waitUntil(lambda: qapp.activeModalWidget() is not None)
    qapp.activeModalWidget().setIntValue(5)
    qapp.activeModalWidget().accept()
    qtbot.waitUntil(lambda: user.window.tracking.reach.frames == 5)
    user.window.action("track-backward").trigger()
    user.wait_for_tracking()
    assert user.sources(2) == "." * 25 + "tttttm"


def test_a_loss_stops_its_object_alone_and_is_told(user, script):
    user.document.add_object(0, OTHER)
    script.on_frame = lambda box, frame: Status.LOST if box == OTHER and frame == 7 else Status.TRACKED
    user.press("Shift+T")
    user.wait_for_tracking()
    assert (user.sources(1), user.sources(2)) == (WHOLE, WHOLE[:7])
    assert user.told.startswith("Lost object 2 on frame 7.")
    assert (user.document.selected, user.document.frame) == (2, 7)


def test_a_correction_during_a_run_restarts_its_object_and_leaves_the_others(user, script, qtbot):
    user.document.add_object(0, OTHER)
    start_and_hold(user, script, qtbot, "Shift+T", 20)
    user.go_to(5)
    user.drag((50, 170), (50, 190))
    script.go.set()
    user.wait_for_tracking()
    project = user.document.project
    assert (user.sources(1), user.sources(2)) == (WHOLE, "mttttm" + "t" * 34)
    assert project.box(1, 39).box == Box(157, 99, 48, 48)
    assert project.box(2, 39).box.y == pytest.approx(209, abs=1)


def test_undo_during_a_run_takes_the_edit_first_and_then_the_run(user, script, qtbot):
    start_and_hold(user, script, qtbot, "T", 10)
    user.press("Q", "Ctrl+Z")
    assert (user.window.tracking.running, user.document.annotation.occluded) == (True, False)
    user.press("Ctrl+Z")
    script.go.set()
    qtbot.waitUntil(lambda: not user.window.tasks.active)
    assert (user.window.tracking.running, user.sources(1)) == (False, "m")


def test_a_correction_on_a_filled_track_refills_the_two_gaps_beside_it(user):
    project = user.document.project
    for frame in (10, 30):
        user.document.correct(1, frame, Box(40 + 3 * frame, 60 + frame, 48, 48))
    user.press("G")
    user.wait_for_tracking()
    edits.approve(project, 1, range(15, 16))
    before = project.boxes(1)
    user.document.correct(1, 20, Box(104, 84, 48, 48))
    user.wait_for_tracking()
    refilled = [frame for frame in range(40) if (run := recorded_run(project, 1, frame)) and run.id == 2]
    assert refilled == [frame for frame in range(11, 30) if frame not in (15, 20)]
    user.press("Ctrl+Z")
    assert project.boxes(1) | {20: before[20]} == before


def test_a_failure_in_the_worker_reaches_the_user_and_tracking_goes_on(user, script, errors, qtbot):
    script.on_frame = lambda box, frame: Status.TRACKED if frame < 4 else 1 / 0
    user.press("T")
    qtbot.waitUntil(lambda: bool(errors))
    assert "ZeroDivisionError" in errors.pop()
    script.on_frame = lambda box, frame: Status.TRACKED
    user.press("T")
    user.wait_for_tracking()
    assert user.sources(1) == WHOLE


def test_when_the_gpu_is_full_the_run_goes_on_with_the_cpu(user, script, monkeypatch, qtbot):
    def on_frame(box, frame):
        if frame == 9 and script.devices[-1] != "cpu":
            raise GpuMemoryError("The GPU ran out of memory.")
        return Status.TRACKED

    async def agree(window, text, choices):
        return choices[0]

    script.on_frame = on_frame
    monkeypatch.setattr(dialogs, "ask", agree)
    user.press("T")
    qtbot.waitUntil(lambda: user.sources(1) == WHOLE)
    assert script.devices == ["auto", "cpu"]


def test_on_a_full_disk_a_runs_boxes_are_written_in_another_place(user, script, monkeypatch, qtbot, tmp_path):
    async def answer(*question, **details):
        return tmp_path / "roomy.ect"

    monkeypatch.setattr(dialogs, "ask", answer)
    monkeypatch.setattr(dialogs, "choose_file", answer)
    for _ in range(5):
        user.document.add_object(0, OTHER)
    start_and_hold(user, script, qtbot, "Shift+T", 2)
    user.document.project.db.execute("PRAGMA project.max_page_count = 1")
    script.go.set()
    qtbot.waitUntil(lambda: user.document.project.path.name == "roomy.ect")
    assert len(user.sources(6)) > 5
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.sources(6) == "m"


def test_closing_during_a_run_keeps_its_boxes(user, script, qtbot):
    path = user.document.project.path
    start_and_hold(user, script, qtbot, "T", 10)
    user.document.close()
    assert list(read_project(path).tracks[0].boxes) == list(range(10))
