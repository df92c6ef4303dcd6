import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tracker.base import EachAlone, Status, Step
from tracker.registry import TrackerChoice
from tracker.snapshot import Snapshot


@pytest.fixture(autouse=True)
def extensions(monkeypatch):
    """The workbench alone. The tests of the whole program have the panels too."""
    monkeypatch.setattr("ect_gui.window.EXTENSIONS", ())


class User:
    """Keys and the mouse, with places given in the picture's pixels."""

    def __init__(self, window, qtbot):
        self.window, self.document, self._qtbot = window, window.document, qtbot

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def settle(self):
        self._qtbot.waitUntil(lambda: self.document.shown.number == self.document.frame)
        QApplication.processEvents()

    def go_to(self, frame):
        self.document.go_to(frame)
        self.settle()

    def point(self, x, y):
        return self.window.canvas.view.transform.map(QPointF(x, y)).toPoint()

    def click(self, x, y):
        QTest.mouseClick(self.window.canvas, Qt.MouseButton.LeftButton, pos=self.point(x, y))

    def drag(self, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        canvas = self.window.canvas
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, modifier, self.point(*start))
        QTest.mouseMove(canvas, self.point(*end))
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, modifier, self.point(*end))

    def wait_for_tracking(self):
        self._qtbot.waitUntil(lambda: not self.window.tracking.running, timeout=30_000)

    def sources(self, track):
        """A letter for each frame's box, and a dot where there is none."""
        boxes = self.document.project.boxes(track)
        return "".join(boxes[n].source[0] if n in boxes else "." for n in range(max(boxes) + 1))

    @property
    def told(self):
        return self.window.notes.message.text()


@pytest.fixture
def user(opened, qtbot):
    return User(opened, qtbot)


@pytest.fixture
def script(monkeypatch, opened):
    """Makes the tracker one that moves each box as the clip's square moves, and that a test can steer.

    It waits before frame `hold_at` until `go` is set, and calls `on_frame(start_box, frame)` for a status.
    """
    plan = SimpleNamespace(hold_at=None, go=threading.Event(), on_frame=lambda box, frame: Status.TRACKED)
    plan.devices = []

    class Follower:
        def __init__(self, box, frame):
            self.first, self.start = box, frame

        def advance(self, picture, frame):
            if frame == plan.hold_at:
                assert plan.go.wait(30)
            by, self.frame = frame - self.start, frame
            self.box = self.first._replace(x=self.first.x + 3 * by, y=self.first.y + by)
            return Step(self.box, 0.9, plan.on_frame(self.first, frame))

        def snapshot(self, parts):
            return Snapshot(self.frame, self.box, 0.9, "tracked")

    class Scripted(EachAlone):
        def add(self, key, picture, box, frame):
            self._followers[key] = Follower(box, frame)

    def create(choice, progress=None):
        plan.devices.append(choice.device)
        return Scripted(None)

    monkeypatch.setattr(TrackerChoice, "create", create)
    yield plan
    plan.go.set()
