"""Time opening, stepping and reading 1080p H.264: `python -m tests.benchmarks.video`.

It needs the ffmpeg command, and 2 GB in the temporary folder for an hour of video.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import av
import numpy as np

from tests.video.clips import ffmpeg
from tracker import open_video
from tracker.evaluation.speed import seconds

FRAMES = 500
FPS = 30
KEY_REPEAT = 1 / 30


def make_clips(folder, minutes):
    clip, long = folder / "clip.mp4", folder / "long.mp4"
    scene = f"testsrc2=s=1920x1080:r={FPS},noise=alls=12:allf=t"
    coding = "-c:v libx264 -preset veryfast -b:v 4M -g 250 -bf 3 -sc_threshold 0 -pix_fmt yuv420p"
    if not clip.exists():
        ffmpeg("-f", "lavfi", "-i", scene, "-frames:v", FRAMES, *coding.split(), clip)
    ffmpeg("-stream_loop", -1, "-i", clip, "-t", minutes * 60, "-c", "copy", long)
    return clip, long


def rate(items):
    return f"{FRAMES / seconds(lambda: sum(1 for _ in items)):.0f} frames/s"


def held_key(video, frames):
    """The wait for each step while a key repeats. The jump and the first step after it are left out."""
    waits = []
    for frame in frames:
        waits.append(seconds(lambda: video[frame]))  # noqa: B023
        time.sleep(max(KEY_REPEAT - waits[-1], 0))
    return "{:.1f} ms median, {:.1f} ms at the 99th percentile".format(
        *np.percentile(waits[2:], [50, 99]) * 1e3
    )


def rows(clip, long):
    start = time.perf_counter()
    with open_video(long) as video:
        video[0]
        yield "First frame of the long video", f"{time.perf_counter() - start:.2f} s"
        yield f"Its index, of {len(video)} frames", f"{time.perf_counter() - start:.2f} s"
        jumps = np.random.default_rng(0).integers(len(video), size=10)
        yield "A jump", f"{np.mean([seconds(lambda: video[n]) for n in jumps]):.2f} s"  # noqa: B023
        middle = len(video) // 2
        yield "Stepping forward", held_key(video, range(middle, middle + 300))
        yield "Stepping backward", held_key(video, range(middle - 100, middle - 400, -1))
    with open_video(long) as video:
        yield "The index, the second time", f"{seconds(lambda: len(video)):.2f} s"
    with av.open(clip) as container:
        container.streams.video[0].codec_context.thread_count = 1
        yield "Decoding alone on one core, without RGB", rate(container.decode(video=0))
    with open_video(clip) as video:
        yield "Reading forward", rate(video)
        yield "Reading backward", rate(video.read(range(FRAMES - 1, -1, -1)))
        yield "Peak memory so far", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="the long video's length")
    parser.add_argument("--folder", type=Path, help="keep the generated clips here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clips = make_clips(arguments.folder or Path(scratch), arguments.minutes)
        for title, figure in rows(*clips):
            print(f"{title:42} {figure}", flush=True)
