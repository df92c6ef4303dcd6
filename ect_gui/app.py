"""The `ect-gui` program."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import count
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.diagnostics import log_path
from tracker.threads import budget_threads

if TYPE_CHECKING:
    from PySide6.QtCore import QCoreApplication

    from ect_gui.window import Window

NAME = "ECT Labeller"


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="ect-gui", description="Label objects in video with a tracker's help."
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument("path", nargs="?", type=Path, metavar="VIDEO | PROJECT")
    what.add_argument("--demo", action="store_true", help="open a generated clip with a box ready to track")
    arguments = parser.parse_args(words)
    _start_logging()
    window = start()
    if arguments.demo:
        window.action("demo").trigger()
    elif arguments.path:
        window.spawn(window.open(arguments.path))
    with asyncio.get_event_loop() as loop:  # type: ignore[attr-defined]
        window.closed.connect(loop.stop)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(window.close))
        loop.run_forever()
    return 0


def start() -> "Window":
    """Make the application and its event loop, and show the window."""
    budget_threads()
    if sys.platform == "win32":
        # Its libraries fail to load there once Qt's have.
        import_module("torch")
    # The window gives up the interpreter at each row that it reads, and must get it back soon.
    sys.setswitchinterval(0.0005)

    import qasync
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from ect_gui.window import Window

    application = QApplication([NAME])
    application.setDesktopFileName("ect-labeller")
    application.setQuitOnLastWindowClosed(False)
    asyncio.set_event_loop(qasync.QEventLoop(application))
    window = Window(
        QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "ect-labeller", "window")
    )
    sys.excepthook = lambda kind, error, trace: window.show_error(error)
    _collect_garbage_here(application)
    window.show()
    return window


def _start_logging() -> None:
    try:
        handler: logging.Handler = RotatingFileHandler(log_path(), "a", 1_000_000, 1, "utf-8")
    except OSError:
        handler = logging.StreamHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)


def _collect_garbage_here(application: "QCoreApplication") -> None:
    """Left to itself the collector runs on any thread, and destroying a Qt object on a worker crashes."""
    from PySide6.QtCore import QTimer

    gc.disable()
    ticks = count(1)
    timer = QTimer(application)
    # A full collection is a noticeable pause once torch is loaded, so it is rare.
    timer.timeout.connect(lambda: gc.collect(1 if next(ticks) % 1200 else 2))
    timer.start(250)
