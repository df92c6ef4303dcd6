"""Times the review list and the filmstrip in the real window, with 100 tracks of 10,000 boxes.

python -m tests.benchmarks.review [BOXES]
"""

import asyncio
import gc
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import qasync
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from ect_gui.review.doubts import Doubts
from ect_gui.review.filmstrip import Filmstrip
from ect_gui.window import Window
from tests.benchmarks.formats import random_labels
from tracker.labels import Project, edits, project_path
from tracker.video import open_video
from tracker.video.writing import write_video

TRACKS = 100


async def report(name, work):
    """How long `work` takes, and how late the window's 5 ms ticks come meanwhile."""
    task, start, cpu, delays = asyncio.ensure_future(work), time.perf_counter(), time.process_time(), []
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.005)
        delays.append(1000 * (time.perf_counter() - before) - 5)
    task.result()
    took = f"{time.perf_counter() - start:.2f} | {time.process_time() - cpu:.2f}"
    print(f"| {name} | {took} | {np.percentile(delays, 99):.0f} | {max(delays):.0f} |")


async def measure(clip):
    window = Window(QSettings(str(clip.with_name("settings.ini")), QSettings.Format.IniFormat))
    window.resize(1366, 740)
    window.show()
    await window.open(clip)
    await asyncio.sleep(2)
    doubts, grid = window.findChild(Doubts), window.findChild(Filmstrip).grid

    async def approve():
        window.document.edit(edits.approve, 1, range(500))
        await doubts.refresh()

    async def scroll():
        for row in range(100):
            grid.verticalScrollBar().setValue(row)
            await asyncio.sleep(0.03)

    print(
        "| Work | Seconds | CPU seconds | Delay, 99th percentile, ms | Longest delay, ms |\n"
        + "|---" * 5
        + "|"
    )
    window.workspace.reveal("review")
    await report("First review list", doubts.refresh())
    await report("Approve 500 boxes and list again", approve())
    window.workspace.reveal("filmstrip")
    await report("Scroll the filmstrip by 100 rows, one each 30 ms", scroll())
    window.close()


if __name__ == "__main__":
    boxes = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    gc.disable()
    with TemporaryDirectory() as folder:
        clip = Path(folder, "clip.mp4")
        write_video(clip, (np.full((360, 640, 3), n % 256, np.uint8) for n in range(boxes // TRACKS)), 30)
        with open_video(clip) as video, Project.open(project_path(clip), video) as project:
            edits.import_labels(project, random_labels(boxes, TRACKS))
        application = QApplication([])
        application.setQuitOnLastWindowClosed(False)
        with qasync.QEventLoop(application) as loop:
            asyncio.set_event_loop(loop)
            loop.run_until_complete(measure(clip))
