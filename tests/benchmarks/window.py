"""Drives the real window and prints its speed.

    xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window

Name parts (start, stepping, tracking, million) to run only those. The videos are made once, in `--folder`,
and the peak memory of that first run includes their encoding.
"""

import argparse
import asyncio
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FPS, LOOP = 30, 300
SIZES = {"1080p": (1920, 1080), "4k": (3840, 2160)}

# Run in a process of its own, so that the interpreter's start and the imports are counted.
_START = """
import asyncio, os, sys
from ect_gui import app
window = app.start()
def say(word):
    print(word, flush=True)
window.installEventFilter(watch := type("Watch", (type(window.tasks).__base__,), {"eventFilter":
    lambda self, _, event: event.type().name == "Paint" and bool(say(f"shown {'torch' in sys.modules}"))})())
window.canvas.add_overlay(lambda painter: (say("frame"), os._exit(0)))
window.spawn(window.open(sys.argv[1]))
asyncio.get_event_loop().run_forever()
"""


def row(measure, value, target):
    print(f"| {measure:58} | {value:>22} | {target:14} |", flush=True)


def video_of(folder, size, frames):
    """The demo scene going to and fro, enlarged, and repeated without encoding it again."""
    import av
    import cv2

    from tracker.scenes import SCENES
    from tracker.video.writing import write_video

    loop, path = folder / f"{size}-loop.mp4", folder / f"{size}-{frames}.mp4"
    if not loop.exists():
        order = [min(n, LOOP - n) for n in range(LOOP)]
        write_video(loop, (cv2.resize(SCENES["demo"][n], SIZES[size]) for n in order), FPS)
    if not path.exists():
        with av.open(path, "w") as output, av.open(loop) as template:
            stream = output.add_stream_from_template(template.streams.video[0])
            for turn in range(frames // LOOP):
                with av.open(loop) as source:
                    for packet in (each for each in source.demux() if each.size):
                        shift = round(turn * LOOP / FPS / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)
    Path(f"{path}.ect").unlink(missing_ok=True)
    return path


def slowest(times):
    """The 99th percentile, in ms."""
    return f"{1000 * sorted(times)[int(0.99 * len(times))]:.0f} ms"


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


async def timed(window, name):
    """From an action's key until the window has painted its result."""
    from PySide6.QtCore import QCoreApplication, QEvent

    began = time.perf_counter()
    window.action(name).trigger()
    await asyncio.sleep(0)
    await until(lambda: window.document.shown.number == window.document.frame and window.isEnabled())
    await asyncio.sleep(0)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    return time.perf_counter() - began


async def held(window, name, count):
    """A key that is held down repeats 30 times a second."""
    times = []
    for _ in range(count):
        times.append(await timed(window, name))
        await asyncio.sleep(max(1 / 30 - times[-1], 0))
    return times


async def delays(condition, each=lambda: None):
    """How late the event loop is for a 5 ms wait, for as long as the condition holds."""
    late = []
    while condition():
        began = time.perf_counter()
        each()
        await asyncio.sleep(0.005)
        late.append(time.perf_counter() - began - 0.005)
    return late


async def opened(window, path):
    await window.open(path)
    await until(lambda: window.document.is_indexed and window.document.shown)
    window.document.go_to(0)
    await timed(window, "fit")


async def start(window, folder, tracker):
    video = video_of(folder, "1080p", 3600 * FPS)
    # A new time of change means that no index is cached.
    video.touch()
    began, seen = time.perf_counter(), {}
    with subprocess.Popen(
        [sys.executable, "-c", _START, video], stdout=subprocess.PIPE, text=True
    ) as program:
        for line in program.stdout:
            seen.setdefault(line.strip(), time.perf_counter() - began)
    row("Window shown, before torch has loaded", f"{seen['shown False']:.2f} s", "1 s")
    row("First frame of a one-hour 1080p video, from launch", f"{seen['frame']:.2f} s", "2 s")


async def stepping(window, folder, tracker):
    document = window.document
    await opened(window, video_of(folder, "1080p", 1200))
    for name, first in (("next", 0), ("previous", 1100)):
        document.go_to(first)
        await timed(window, "fit")
        await timed(window, name)
        row(f"1080p step, {name} frame, 99th percentile", slowest(await held(window, name, 400)), "30 ms")
    document.go_to(0)
    await timed(window, "fit")
    painted = set()
    window.canvas.add_overlay(lambda painter: painted.add(document.shown.number))
    document.select_range(range(8 * FPS + 1))
    began = time.perf_counter()
    window.playback.toggle()
    while document.shown.number < 8 * FPS:
        await asyncio.sleep(0.01)
    seconds = time.perf_counter() - began
    await timed(window, "fit")
    row("1080p playback", f"{len(painted - {0}) / seconds:.1f} frames/s", "30 frames/s")
    await opened(window, video_of(folder, "4k", LOOP))
    end = time.perf_counter() + 6
    late = await delays(
        lambda: time.perf_counter() < end, lambda: document.go_to((document.frame + 7) % LOOP)
    )
    row("4K scrubbing: event loop's delay, 99th percentile", slowest(late), "never blocks")


async def tracking(window, folder, tracker):
    from tracker.box import Box
    from tracker.registry import TrackerChoice
    from tracker.scenes import scene_truth

    document, box = window.document, Box(*(2 * value for value in scene_truth("demo").box(0)))
    videos = [video_of(folder, "1080p", frames) for frames in (LOOP, 4 * LOOP)]
    seconds = []
    for video in videos:
        command = [Path(sys.executable).with_name("ect"), "track", video, "--tracker", tracker]
        began = time.perf_counter()
        box_text = ",".join(map(str, box))
        subprocess.run(
            [*command, "--box", box_text, "-o", folder / "out.csv"],
            check=True,
            capture_output=True,
            env=PLAIN,
        )
        seconds.append(time.perf_counter() - began)
    # The difference between two lengths leaves the start-up out.
    alone = 3 * LOOP / (seconds[1] - seconds[0])
    await opened(window, videos[1])
    document.set_choice(TrackerChoice(tracker))
    document.add_object(0, box)
    window.action("track").trigger()
    await until(lambda: document.frame > LOOP or not window.tracking.running)
    first, began, ended = document.frame, time.perf_counter(), asyncio.Event()
    window.tracking.stopped.connect(ended.set)
    await ended.wait()
    speed = (document.frame - first) / (time.perf_counter() - began)
    # Watching the loop takes time from the tracker, so it has a run of its own.
    document.go_to(0)
    window.action("track").trigger()
    await until(lambda: document.frame > 20 or not window.tracking.running)
    late = await delays(lambda: window.tracking.running)
    row(f"Tracking ({tracker}): event loop's delay, 99th percentile", slowest(late), "30 ms")
    row(
        "Tracking with the panels open, beside the command line",
        f"{speed:.0f} / {alone:.0f} = {speed / alone:.0%}",
        "80%",
    )


def million_boxes(folder, video):
    """100 tracks of 10,000 boxes, each made by a run, with a keyframe every 100 frames."""
    from tracker import open_video
    from tracker.box import Box
    from tracker.labels import Project, edits
    from tracker.labels.model import Annotation, Labels, Source, Track

    def annotation(track, frame):
        box = Box(track % 10 * 180 + frame % 60, track // 10 * 100 + 20, 70, 70)
        return (
            Annotation(box)
            if frame % 100 == 0
            else Annotation(box, Source.TRACKED, 1 - (frame % 700 < 30) / 2)
        )

    if not (kept := folder / "million.ect").exists():
        with open_video(video) as source, Project.open(kept, source) as project:
            for track in range(100):
                boxes = {frame: annotation(track, frame) for frame in range(10_000)}
                edits.import_labels(project, Labels([Track(track + 1, "person", boxes)]))
    shutil.copy(kept, f"{video}.ect")


async def million(window, folder, tracker):
    from tracker.filling.follow import Leg
    from tracker.labels.runs import Run

    document, video = window.document, video_of(folder, "1080p", 10_200)
    million_boxes(folder, video)
    began = time.perf_counter()
    await opened(window, video)
    row("1,000,000 boxes: open", f"{time.perf_counter() - began:.2f} s", "2 s")
    await asyncio.sleep(2)
    for title, name in (("step", "next"), ("edit", "nudge-right"), ("undo of an edit", "undo")):
        row(f"1,000,000 boxes: {title}, 99th percentile", slowest(await held(window, name, 400)), "30 ms")
    result, sizes = document.project.box(1, 1)._replace(confidence=0.95), []
    for tracks in ([1], range(1, 9), range(1, 101)):
        with Run(
            document.project, document.choice, [Leg(track, 0, result.box, 9999) for track in tracks]
        ) as run:
            for frame in range(0, 10_000, 100):
                run.write((track, frame + n, result) for track in tracks for n in range(100))
                await asyncio.sleep(0)
                sizes.append(
                    resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                    / (2**20 if sys.platform == "darwin" else 2**10)
                )
        await asyncio.sleep(1)
        title = f"1,000,000 boxes: undo of a run of {9900 * len(tracks):,} boxes"
        row(title, slowest([await timed(window, "undo")]), "300 ms")
    row(
        "Peak memory, halfway through the last run and at its end",
        f"{sizes[-50]:.0f}, {sizes[-1]:.0f} MB",
        "1,500 MB, flat",
    )


PARTS = {part.__name__: part for part in (start, stepping, tracking, million)}
# As it is before the window sets its own limit on threads.
PLAIN = dict(os.environ)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--tracker", default="ect")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "ect-window-benchmark"))
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        from ect_gui import app

        window = app.start()

        async def run():
            row("Measure", "Result", "Target")
            row("---", "---", "---")
            for name in arguments.parts:
                await PARTS[name](window, arguments.folder, arguments.tracker)

        try:
            asyncio.get_event_loop().run_until_complete(run())
        finally:
            window.close()


if __name__ == "__main__":
    main()
