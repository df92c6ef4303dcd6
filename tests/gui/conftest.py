import asyncio
import gc
import threading

import numpy as np
import pytest
import qasync
from PySide6.QtCore import QEvent, QSettings, QThread

from ect_gui.views import dialogs
from ect_gui.window import Window
from tracker.registry import TrackerChoice
from tracker.video.writing import write_video


@pytest.fixture(scope="session")
def loop(qapp):
    """An asyncio loop that turns whenever Qt handles events."""
    return qasync.QEventLoop(qapp)


@pytest.fixture
def errors(monkeypatch):
    """The messages of the error dialogs. A test takes those that it expects."""
    shown = []
    monkeypatch.setattr(dialogs, "warn", lambda parent, text: shown.append(text))
    yield shown
    assert shown == []


@pytest.fixture
def make_window(qapp, qtbot, loop, errors, tmp_path):
    """Makes windows that share their settings, and fails the test if a thread outlives them."""
    windows, threads = [], set(threading.enumerate())
    asyncio.set_event_loop(loop)
    asyncio._set_running_loop(loop)
    # As in the program, Qt objects must not be collected on a worker.
    gc.disable()

    def make():
        windows.append(Window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)))
        windows[-1].install_extensions()
        windows[-1].document.set_choice(TrackerChoice("kcf"))
        windows[-1].showNormal()
        windows[-1].resize(1366, 740)
        windows[-1].activateWindow()
        qtbot.waitUntil(windows[-1].isActiveWindow)
        return windows[-1]

    yield make
    for window in windows:
        window.close()
    qtbot.waitUntil(lambda: not asyncio.all_tasks(loop))
    running = [thread for window in windows for thread in window.findChildren(QThread) if thread.isRunning()]
    for window in windows:
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    asyncio._set_running_loop(None)
    gc.collect(1)
    gc.enable()
    # Python keeps a stand-in for each of Qt's threads, which never ends; tqdm's monitor is shared.
    others = [t for t in set(threading.enumerate()) - threads if not t.name.startswith(("Dummy", "tqdm"))]
    assert running + others == []


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def wait(qtbot, make_window):
    """Runs a coroutine to its end and returns its result."""

    def run(coroutine):
        task = asyncio.ensure_future(coroutine)
        qtbot.waitUntil(task.done, timeout=60_000)
        return task.result()

    return run


@pytest.fixture(scope="session")
def clip_bytes(tmp_path_factory):
    random = np.random.default_rng(0)
    ground = random.integers(60, 110, (15, 20, 3), np.uint8).repeat(16, 0).repeat(16, 1)
    square = random.integers(0, 256, (6, 6, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    pictures = [ground.copy() for _ in range(40)]
    for n, picture in enumerate(pictures):
        picture[60 + n : 108 + n, 40 + 3 * n : 88 + 3 * n] = square
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    write_video(path, pictures, 25)
    return path.read_bytes()


@pytest.fixture
def clip(clip_bytes, tmp_path):
    """40 frames of 320x240. On frame n, a textured square is at (40 + 3n, 60 + n, 48, 48)."""
    path = tmp_path / "clip.mp4"
    path.write_bytes(clip_bytes)
    return path


@pytest.fixture
def opened(window, clip, wait, qtbot):
    wait(window.open(clip))
    qtbot.waitUntil(lambda: window.document.is_indexed and window.document.shown is not None)
    return window
