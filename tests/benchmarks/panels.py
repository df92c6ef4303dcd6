"""What each panel costs: its snapshot on the tracking thread, and its redraw on the window's."""

import os
import time
from collections import defaultdict
from contextlib import contextmanager

import numpy as np
from PySide6.QtWidgets import QApplication

from ect_gui import theme
from ect_gui.panels import PANELS
from ect_gui.panels.view import Links, Panel, Showing
from tracker import create_tracker
from tracker.lessons.history import Trend
from tracker.scenes import SCENES


@contextmanager
def timed(times):
    start = time.thread_time()
    yield
    times.append(1000 * (time.thread_time() - start))


def measure(name, application, links):
    scene, tracker, trend = SCENES["demo"], create_tracker(name, "cpu"), Trend()
    panels = [Panel(links, *entry[1:]) for entry in PANELS.values()]
    snapshots, redraws = defaultdict(list), defaultdict(list)
    tracker.init(scene[0], scene.truth.box(0))
    for picture in scene.read(range(1, 50)):
        tracker.update(picture)
        for panel in panels:
            panel.show()
            with timed(snapshots[panel]):
                snapshot = tracker.snapshot(parts=panel.parts)
            if snapshot.mixture:
                trend.add(snapshot.frame, snapshot.mixture.weights)
            with timed(redraws[panel]):
                panel.present(Showing(snapshot, trend))
                # The first turn lays a plot out, and the second paints it.
                application.processEvents()
                application.processEvents()
    for panel in panels:
        snapshot, redraw = np.median(snapshots[panel]), np.median(redraws[panel])
        print(f"| {name} | {panel.windowTitle()} | {snapshot:.1f} | {redraw:.1f} |")
        panel.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    application = QApplication([])
    theme.apply("dark")
    print("| Tracker | Panel | Snapshot, ms of CPU | Redraw, ms of CPU |\n|---|---|---|---|")
    for name in ("ect", "elda", "ct"):
        measure(name, application, Links())
