"""The real program, on a real X server, driven by the mouse and keys."""

import csv
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PySide6.QtCore import QSettings

from ect_gui.preferences import Preferences
from tracker.box import Box, iou
from tracker.labels import Project, edits, project_path, read_project
from tracker.labels.model import Source
from tracker.registry import TrackerChoice
from tracker.video import open_video
from tracker.video.writing import write_video

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="Xvfb and xdotool are not installed"
)


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Program:
    def __init__(self, video, folder, display):
        self._project, self._log = project_path(video), folder / "state"
        self._environment = os.environ | {
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "XDG_CONFIG_HOME": str(folder),
            "XDG_STATE_HOME": str(self._log),
        }
        settings = QSettings(str(folder / "ect-labeller" / "window.ini"), QSettings.Format.IniFormat)
        Preferences(settings).choice = TrackerChoice("csrt")
        settings.sync()
        self.process = subprocess.Popen([sys.executable, "-m", "ect_gui", video], env=self._environment)

    def send(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True).stdout.split()

    def focus(self, title):
        """There is no window manager to do it."""
        window = until(lambda: self.send("search", "--onlyvisible", "--name", title))[0]
        self.send("windowfocus", "--sync", window, "sleep", 0.3)

    def drag(self, start, end):
        self.send(
            "mousemove", *map(round, start), "mousedown", 1, "mousemove", *map(round, end), "mouseup", 1
        )

    def boxes(self):
        return next((track.boxes for track in read_project(self._project).tracks), {})

    def logged(self):
        return "".join(path.read_text() for path in self._log.rglob("*.log"))


@pytest.fixture
def start(tmp_path):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"], stdout=subprocess.PIPE
    )
    programs = []

    def run(video):
        programs.append(Program(video, tmp_path, f":{server.stdout.readline().decode().strip()}"))
        programs[-1].focus(video.stem)
        return programs[-1]

    yield run
    for program in programs:
        program.process.kill()
        program.process.wait()
    server.terminate()
    server.communicate()


def test_draw_track_correct_and_export(start, clip):
    program = start(clip)
    # A first box, drawn anywhere and undone, shows where the picture lies on the screen.
    trial = until(lambda: program.drag((400, 200), (600, 400)) or time.sleep(0.5) or program.boxes())[0].box
    program.send("key", "ctrl+z")
    until(lambda: not program.boxes())

    def on_screen(x, y):
        return 400 + (x - trial.x) * 200 / trial.w, 200 + (y - trial.y) * 200 / trial.h

    program.drag(on_screen(40, 60), on_screen(88, 108))
    program.send("key", "t")
    until(lambda: len(program.boxes()) == 40)
    program.send("sleep", 0.5, "key", "c", "c", "sleep", 0.5)
    before = program.boxes()[19].box
    program.drag(on_screen(*before.centre), on_screen(before.centre[0] + 4, before.centre[1]))
    until(lambda: program.boxes()[19].source is Source.MANUAL)
    earlier = program.boxes()[39]
    program.send("key", "t")
    until(lambda: program.boxes()[39] != earlier)
    program.send("key", "ctrl+e")
    program.focus("^Export$")
    program.send("key", "Return")
    until(clip.with_suffix(".csv").exists)
    program.process.terminate()
    assert (program.process.wait(30), program.logged()) == (0, "")

    rows = list(csv.DictReader(clip.with_suffix(".csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["frame"] for row in rows if row["source"] == "manual"] == ["0", "19"]
    truth = [(40 + 3 * n, 60 + n, 48, 48) for n in range(40)]
    assert iou([[float(row[name]) for name in "xywh"] for row in rows], truth).min() > 0.6


def test_the_work_is_there_after_a_kill_in_the_middle_of_a_run(start, tmp_path):
    video, box = tmp_path / "long.mp4", Box(16, 16, 32, 32)
    still = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    write_video(video, [still] * 2000, 25)
    with open_video(video) as opened, Project.open(project_path(video), opened) as project:
        edits.add_track(project, 0, box)
    program = start(video)
    program.send("key", "t")
    seen = until(lambda: len(boxes := program.boxes()) > 20 and boxes)
    program.process.kill()
    program.process.wait()
    with open_video(video) as opened, Project.open(project_path(video), opened) as project:
        found = project.boxes(1)
    assert list(found) == list(range(len(found)))
    assert len(seen) <= len(found) < 2000
    assert found[0].box == box
