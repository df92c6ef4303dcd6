"""Options and output that several commands share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from tqdm import tqdm

from tracker.base import Tracker
from tracker.errors import UserError
from tracker.progress import Progress
from tracker.registry import TrackerChoice


def add_device_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto (the default), cpu, cuda or cuda:N")
    parser.add_argument("--weights", metavar="FILE", help="the CNN's weights, in place of the download")
    parser.add_argument("--seed", type=whole_number(0, 2**32 - 1), default=0)


def add_tracker_options(parser: argparse.ArgumentParser) -> None:
    """All that `tracker_choice` reads. The command adds `--tracker`, since some take several."""
    add_device_options(parser)
    parser.add_argument("--preset", help="a named group of settings, such as fast")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one of the tracker's settings",
    )
    parser.add_argument("--background", metavar="FILE", help="a model from `ect fit-background`")
    parser.add_argument("--refiner", metavar="FILE", help="a network from `ect train-refiner`")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def tracker_choice(name: str, arguments: argparse.Namespace) -> TrackerChoice:
    for pair in arguments.set:
        if "=" not in pair:
            raise UserError(f"--set takes NAME=VALUE, not {pair!r}.")
    changes = dict(pair.split("=", 1) for pair in arguments.set)
    choice = TrackerChoice(
        name,
        arguments.device,
        arguments.weights,
        arguments.preset,
        changes,
        arguments.seed,
        arguments.background,
        arguments.refiner,
    )
    choice.settings()
    return choice


def create_with_progress(choice: TrackerChoice) -> Tracker:
    with download_bar() as progress:
        return choice.create(progress)


def download_bar() -> AbstractContextManager[Progress]:
    return progress_bar("Downloading weights", unit="B", unit_scale=True)


@contextmanager
def progress_bar(title: str, **style: Any) -> Iterator[Progress]:
    """A bar that appears with the first report, and only on a terminal."""
    with tqdm(desc=title, disable=None, delay=0.2, **style) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
