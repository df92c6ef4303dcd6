"""`ect eval`: score trackers on a benchmark."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm

from tracker.cli.options import add_tracker_options, create_with_progress, tracker_choice
from tracker.errors import UserError
from tracker.evaluation.datasets import Clip, find_clips
from tracker.evaluation.experiment import Experiment
from tracker.evaluation.methods import FORWARD, LINEAR, Method
from tracker.evaluation.tables import effort_tables, score_tables
from tracker.evaluation.trials import Variant
from tracker.registry import DEFAULT_TRACKER, TRACKERS, TrackerChoice

# The terminal gets the overall table and the one by benchmark; a report gets them all.
_SHORT_TABLES = 2
_OPENCV = {"csrt", "kcf"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    several = partial(add, nargs="+", action="extend", default=[])
    add(
        "dataset",
        type=Path,
        metavar="DATASET",
        help="a folder of clips: OTB, GOT-10k, LaSOT, VOT or your own",
    )
    several(
        "--tracker", metavar="NAME", help=f"{', '.join(TRACKERS)}; any of them with {FORWARD}; or {LINEAR}"
    )
    several(
        "--results", type=Path, metavar="DIR", help="also score another tracker's files, one for each clip"
    )
    add("--report", type=Path, metavar="DIR", help="write plots, tables and boxes here, and resume from here")
    several("--only", metavar="PATTERN", help="only the clips with such names, as in 'uav_*'")
    protocol = parser.add_argument_group(
        "in place of one box on the first frame"
    ).add_mutually_exclusive_group()
    protocol.add_argument("--every", type=int, default=0, metavar="N", help="a true box on every Nth frame")
    protocol.add_argument("--analyst", action="store_true", help="count the boxes that labelling takes")
    harder = parser.add_argument_group("harder versions of the clips").add_argument
    harder("--step", type=int, default=1, metavar="N", help="keep one frame in N")
    harder("--reverse", action="store_true", help="play each clip backward")
    harder("--midway", action="store_true", help="start in the middle")
    harder("--half-size", action="store_true", help="halve the width and the height")
    add_tracker_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.every < 0 or arguments.step < 1:
        raise UserError("--every and --step take a number of frames, 1 or more.")
    if arguments.analyst and arguments.results:
        raise UserError(
            "--analyst runs each tracker again after every correction, so it cannot score --results."
        )
    clips = find_clips(arguments.dataset, arguments.only)
    methods, others = _methods(arguments), _others(arguments)
    variant = Variant(arguments.step, arguments.reverse, arguments.midway, arguments.half_size)
    report = arguments.report
    experiment = Experiment(methods, variant, report, create_with_progress)
    if report is not None:
        report.mkdir(parents=True, exist_ok=True)
    if arguments.analyst:
        setting = _setting("Simulated analyst", variant)
        efforts = experiment.efforts(_watched(clips))
        tables = effort_tables(efforts, clips)
    else:
        every = arguments.every
        setting = _setting(f"A box every {every} frames" if every else "One pass from the first box", variant)
        outcomes = experiment.outcomes(_watched(clips), every, others)
        tables = score_tables(outcomes, clips, every)
    heading = f"# {setting}: {len(clips)} {'clip' if len(clips) == 1 else 'clips'}"
    print(heading, *filter(None, tables[: _SHORT_TABLES if report else None]), sep="\n\n")
    if report is None:
        print(
            "\nGive --report DIR for plots and boxes, and to resume after an interruption.", file=sys.stderr
        )
        return 0
    (report / "report.md").write_text("\n\n".join(filter(None, [heading, *tables])) + "\n", "utf-8")
    from tracker.evaluation import plots

    if arguments.analyst:
        plots.plot_efforts(efforts, clips, setting, report)
    else:
        plots.plot_scores(outcomes, clips, setting, report)
    print(f"\nThe plots, and all tables in report.md, are in {report}.")
    return 0


def _methods(arguments: argparse.Namespace) -> list[Method]:
    usual = [DEFAULT_TRACKER, LINEAR, f"csrt{FORWARD}"] if arguments.analyst else [DEFAULT_TRACKER]
    names = dict.fromkeys(arguments.tracker or ([] if arguments.results else usual))
    trackers = {name: name.removesuffix(FORWARD) for name in names if name != LINEAR}
    # Beside other trackers, OpenCV's are there to compare with, and the settings are meant for those.
    plain = _OPENCV if set(trackers.values()) - _OPENCV else set()
    choices = {
        name: TrackerChoice(tracker) if tracker in plain else tracker_choice(tracker, arguments)
        for name, tracker in trackers.items()
    }
    return [Method(name, choices.get(name)) for name in names]


def _others(arguments: argparse.Namespace) -> dict[str, Path]:
    """The folders of result files, each under a name that no other method has."""
    others: dict[str, Path] = {}
    for folder in arguments.results:
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}.")
        name = folder.resolve().name
        others[str(folder.resolve()) if name in (*others, *arguments.tracker) else name] = folder
    return others


def _setting(protocol: str, variant: Variant) -> str:
    return ", ".join(filter(None, [protocol, str(variant)]))


def _watched(clips: list[Clip]) -> Iterator[Clip]:
    with tqdm(clips, unit=" clips", disable=None) as bar:
        for clip in bar:
            bar.set_description(clip.name)
            yield clip
