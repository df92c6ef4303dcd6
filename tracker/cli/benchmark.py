"""`ect benchmark`: the trackers' speed beside CSRT's, in one run."""

import argparse
import os
import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from tqdm import tqdm

from tracker.base import Tracker
from tracker.box import Box
from tracker.cli.options import add_device_options, create_with_progress, whole_number
from tracker.evaluation import speed
from tracker.evaluation.datasets import find_clips
from tracker.evaluation.trials import Trial, Variant, open_trial
from tracker.formats import read_labels
from tracker.registry import TRACKERS, TrackerChoice
from tracker.resampling import resampled
from tracker.scenes import LESSONS, scene_truth, scene_video
from tracker.video import open_video
from tracker.video.writing import write_video

_BATCH = 16
_CROWD_FRAMES = 300

Row = tuple[str, str, str]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "dataset",
        type=Path,
        nargs="?",
        metavar="DATASET",
        help="clips, as for eval; else the generated scenes",
    )
    add("--tracker", nargs="+", choices=TRACKERS, default=["ect", "ect-paper", "elda", "ct"], metavar="NAME")
    add(
        "--frames",
        type=whole_number(2, 2000),
        default=100,
        help="how many of each clip's first frames to time",
    )
    add("--threads", type=whole_number(1, 256), default=1, help="allowed to every tracker, CSRT included")
    add(
        "--crowd", type=Path, nargs=2, metavar=("VIDEO", "LABELS"), help="also time all the tracks of a video"
    )
    add(
        "--1080p",
        action="store_true",
        dest="full_hd",
        help="also time a whole run on a generated 1080p video",
    )
    add_device_options(parser)


def run(arguments: argparse.Namespace) -> int:
    trials = _trials(arguments.dataset)
    choices = {"csrt": TrackerChoice("csrt")}
    for name in arguments.tracker:
        for preset in (None, *TRACKERS[name].presets):
            title = name if preset is None else f"{name} --preset {preset}"
            choices[title] = TrackerChoice(
                name, arguments.device, arguments.weights, preset, seed=arguments.seed
            )
    trackers = {title: create_with_progress(choice) for title, choice in choices.items()}
    cv2.setNumThreads(arguments.threads)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(arguments.threads)
    crowd = list(_crowd_rows(trackers, *arguments.crowd)) if arguments.crowd else []
    rows = [
        ("Measure", "Speed", "Against CSRT"),
        ("---",) * 3,
        *_clip_rows(trackers, trials, arguments.frames),
        *crowd,
        *(_full_hd_rows(trackers) if arguments.full_hd else ()),
    ]
    devices = ", ".join(sorted({tracker.device_name for tracker in trackers.values()}))
    print(f"{len(trials)} clips on {devices}; threads: {arguments.threads} of {os.cpu_count()}\n")
    for title, figure, ratio in rows:
        print(f"| {title:44} | {figure:>16} | {ratio:>12} |")
    return 0


def _trials(dataset: Path | None) -> list[AbstractContextManager[Trial]]:
    if dataset is None:
        return [_scene_trial(name) for name in LESSONS]
    return [open_trial(clip, Variant()) for clip in find_clips(dataset)]


@contextmanager
def _scene_trial(name: str) -> Iterator[Trial]:
    with open_video(scene_video(name)) as video:
        yield Trial(video, scene_truth(name).boxes.astype(float))


def _clip_rows(
    trackers: dict[str, Tracker], trials: Sequence[AbstractContextManager[Trial]], most: int
) -> Iterator[Row]:
    taken, frames = dict.fromkeys(trackers, 0.0), 0
    corrections: list[float] = []
    ours = trackers.get("ect")
    for opening in tqdm(trials, unit=" clips", disable=None):
        with opening as trial:
            # First, while nothing has been decoded for it.
            if ours and (wait := speed.correction(ours, trial)):
                corrections.append(wait)
            pictures, box = list(trial.video.read(range(min(most, len(trial.video))))), trial.box(0)
        frames += len(pictures) - 1
        for title, tracker in trackers.items():
            taken[title] += speed.one_object(tracker, pictures, box)
    for title, each in taken.items():
        yield f"One object, {title}", f"{frames / each:.0f} frames/s", f"{taken['csrt'] / each:.1f}x"
    if ours:
        boxes, each = speed.many_objects(ours, pictures, speed.copies(box, _BATCH, len(pictures)))
        yield f"{_BATCH} objects in a batch, ect", f"{boxes / each:.0f} boxes/s", ""
    if corrections:
        yield (
            f"Both {speed.GAP}-frame gaps of a correction, median",
            f"{statistics.median(corrections):.2f} s",
            "",
        )
        yield "The same, worst", f"{max(corrections):.2f} s", ""


def _crowd_rows(trackers: dict[str, Tracker], video_path: Path, labels_path: Path) -> Iterator[Row]:
    with open_video(video_path) as video:
        labels = read_labels(labels_path, video=video).labels
        pictures = list(islice(video, _CROWD_FRAMES))
    rates = {}
    for title in (each for each in trackers if each.split()[0] in ("csrt", "ect")):
        boxes, taken = speed.many_objects(trackers[title], pictures, labels)
        rates[title] = boxes / taken
        ratio = f"{rates[title] / rates['csrt']:.1f}x" if boxes else ""
        yield f"All {len(labels.tracks)} tracks, {title}", f"{rates[title]:.0f} boxes/s", ratio


def _full_hd_rows(trackers: dict[str, Tracker]) -> Iterator[Row]:
    """The demo at twice its size, there and back."""
    with TemporaryDirectory() as folder, open_video(scene_video("demo")) as demo:
        path, frames = Path(folder, "1080p.mp4"), range(len(demo))
        whole = Box(0, 0, demo.width, demo.height)
        pictures = chain(demo.read(frames), demo.read(frames[::-1]))
        write_video(path, (resampled(each, whole, (1920, 1080)) for each in pictures), demo.fps)
        box = Box(*(2 * value for value in scene_truth("demo").box(0)))
        with open_video(path) as video:
            title = next((each for each in trackers if each != "csrt"), "csrt")
            parts = "decoding alone", f"{title} alone", "both, as in ect track"
            for part, taken in zip(parts, speed.whole_run(trackers[title], video, box), strict=True):
                yield f"1080p, {part}", f"{len(video) / taken:.0f} frames/s", ""
