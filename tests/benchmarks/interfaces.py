"""Times each feature through the window, the command line and Python, on a small and a large input.

    xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.interfaces

The command line's times include its start-up. The others have loaded their libraries already.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.window import LOOP, opened, until, video_of


def command(*words):
    subprocess.run([Path(sys.executable).with_name("ect"), *map(str, words)], check=True, capture_output=True)


async def row(title, *ways):
    figures = []
    for way in ways:
        began = time.perf_counter()
        if asyncio.iscoroutine(result := way and way()):
            await result
        figures.append(f"{time.perf_counter() - began:.2f} s" if way else "")
    print("|", " | ".join([title, *figures]), "|", flush=True)


async def tracking(window, title, path, keyframes, scratch):
    from tracker import create_tracker, open_video
    from tracker.batch import fill_labels, follow_box
    from tracker.formats import write_labels
    from tracker.labels.model import Annotation, Labels, Track

    keys = Labels([Track(1, boxes={frame: Annotation(box) for frame, box in keyframes.items()})])
    write_labels(keys, scratch / "keys.csv")
    box, output = keyframes[0], scratch / "out.csv"

    async def in_window(action):
        ended = asyncio.Event()
        window.tracking.stopped.connect(ended.set)
        window.action(action).trigger()
        await ended.wait()

    def in_python(work, *given):
        with open_video(path) as video:
            work(video, create_tracker(), *given)

    await opened(window, path)
    window.document.add_object(0, box)
    await row(
        f"Track, {title}",
        lambda: in_window("track"),
        lambda: command("track", path, "--box", ",".join(map(str, box)), "-o", output),
        lambda: in_python(follow_box, box, 0),
    )
    window.action("undo").trigger()
    for frame, each in keyframes.items():
        window.document.correct(window.document.selected, frame, each)
    # The panels would otherwise replay the run while the other two are timed.
    window.document.go_to(0)
    await row(
        f"Fill, {title}",
        lambda: in_window("fill"),
        lambda: command("track", path, "--keyframes", scratch / "keys.csv", "-o", output),
        lambda: in_python(fill_labels, keys),
    )


async def exchange(window, boxes, path, scratch):
    from ect_gui.exchange.export_dialog import Export
    from ect_gui.exchange.exporting import Exporter
    from ect_gui.exchange.importing import import_file
    from tests.benchmarks.formats import random_labels
    from tracker import open_video
    from tracker.formats import Selection, read_labels, write_labels
    from tracker.labels import Project, edits, read_project

    given, output = scratch / "given.csv", scratch / "out.csv"
    write_labels(random_labels(boxes, 100), given)
    window.document.close()
    Path(f"{path}.ect").unlink(missing_ok=True)
    await opened(window, path)

    def import_in_python():
        with open_video(path) as video, Project.open(scratch / f"{boxes}.ect", video) as project:
            edits.import_labels(project, read_labels(given, video=video).labels)

    await row(f"Import {boxes:,} boxes", lambda: import_file(window, given), None, import_in_python)
    project = window.document.project.path
    await row(
        f"Export {boxes:,} boxes",
        lambda: Exporter(window)._run(Export(format="csv", path=output, selection=Selection())),
        lambda: command("convert", project, output),
        lambda: write_labels(read_project(project), output),
    )


async def measure(window, folder, scratch):
    from tracker import Box, create_tracker
    from tracker.scenes import scene_truth, scene_video

    truth = scene_truth("demo")
    small = Path(shutil.copy(scene_video("demo"), scratch))
    large = {n: Box(*(2 * v for v in truth.box(min(n % LOOP, -n % LOOP)))) for n in range(0, 4 * LOOP, 30)}
    create_tracker()
    await until(window.isVisible)
    print("| Feature | Window | Command line | Python |\n|---|---|---|---|")
    await tracking(window, "210 frames of 540p", small, {n: truth.box(n) for n in range(0, 210, 30)}, scratch)
    await tracking(window, "1,200 frames of 1080p", video_of(folder, "1080p", 4 * LOOP), large, scratch)
    for boxes in (1000, 1_000_000):
        await exchange(window, boxes, video_of(folder, "1080p", 10_200), scratch)


def main():
    folder = Path(tempfile.gettempdir(), "ect-window-benchmark")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        from ect_gui import app

        window = app.start()
        try:
            asyncio.get_event_loop().run_until_complete(measure(window, folder, Path(scratch)))
        finally:
            window.close()


if __name__ == "__main__":
    main()
