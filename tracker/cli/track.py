"""`ect track`: from a box or a file of keyframes to a label file, or filling projects in place."""

import argparse
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from tracker.base import Tracker
from tracker.batch import fill_labels, fill_project, follow_box, open_with_video, unfilled_gaps
from tracker.batch.labels import checked_start, gaps_in
from tracker.cli.options import add_tracker_options, create_with_progress, progress_bar, tracker_choice
from tracker.errors import UserError
from tracker.filling.review import DOUBTFUL_BELOW
from tracker.formats import check_output, read_labels, write_labels
from tracker.formats.table import READABLE, WRITABLE
from tracker.formats.writing import output_format
from tracker.labels.model import Labels
from tracker.registry import DEFAULT_TRACKER, TRACKERS, TrackerChoice
from tracker.video import open_video


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", type=Path, nargs="+", metavar="VIDEO", help="a video, an image folder or a project (.ect)")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--box", metavar="X,Y,W,H", help="follow this box to the end of the video")
    start.add_argument("--keyframes", type=Path, metavar="FILE", help="fill the tracks of this label file")
    add("--frame", type=int, metavar="N", help="the frame of --box, counting from 0 (default: 0)")
    add("-o", "--output", type=Path, metavar="OUT", help="the label file to write")
    add("--from", dest="source", metavar="FORMAT", help=f"where FILE is ambiguous: {', '.join(READABLE)}")
    add("--to", metavar="FORMAT", help=f"unless OUT ends in .csv, .xml or .mp4: {', '.join(WRITABLE)}")
    add("--again", action="store_true", help="in projects, also track the gaps that are already filled")
    add("--tracker", default=DEFAULT_TRACKER, metavar="NAME", help=f"one of {', '.join(TRACKERS)}")
    add_tracker_options(parser)
    parser.epilog = "With neither --box nor --keyframes, it fills each video's project in place."
    # A box that starts left of the picture, such as -5,10,40,40, would be taken for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")


def run(arguments: argparse.Namespace) -> int:
    choice = tracker_choice(arguments.tracker, arguments)
    if arguments.frame is not None and arguments.box is None:
        raise UserError("--frame is the frame of --box, so it goes with that option alone.")
    if arguments.box is None and arguments.keyframes is None:
        if arguments.output is not None:
            raise UserError(
                "-o goes with --box or --keyframes; without them the boxes go into the video's project, "
                "which `ect convert` exports."
            )
        return _fill_projects(arguments.inputs, choice, arguments.again)
    if len(arguments.inputs) > 1:
        raise UserError(f"--box and --keyframes are for one video, not {len(arguments.inputs)}.")
    if arguments.output is None:
        raise UserError("Name the file to write, as in -o boxes.csv.")
    _track_to_file(arguments, choice)
    return 0


def _track_to_file(arguments: argparse.Namespace, choice: TrackerChoice) -> None:
    output, frame = arguments.output, arguments.frame or 0
    format = output_format(output, arguments.to)
    check_output(output, [*arguments.inputs, arguments.keyframes, arguments.weights], format)
    with open_video(arguments.inputs[0]) as video:
        # Every fault in the input is found before the wait for the tracker.
        if arguments.box is not None:
            box = checked_start(video, _numbers(arguments.box), frame)
        else:
            given, notes = read_labels(arguments.keyframes, arguments.source, video)
            _tell(notes)
            gaps_in(given, video)
            if format == "otb" and len(given.tracks) > 1:
                raise UserError(f"OTB holds one object, and {arguments.keyframes} has {len(given.tracks)}.")
        tracker = create_with_progress(choice)
        with progress_bar(f"Tracking on {tracker.device_name}", unit=" frames") as progress:
            if arguments.box is not None:
                labels = follow_box(video, tracker, box, frame, progress)
            else:
                labels = fill_labels(video, tracker, given, progress)
        with progress_bar("Writing") as progress:
            _tell([*video.notices, *write_labels(labels, output, format, video, progress=progress)])
    print(f"Wrote {output}: {_summary(labels)}.")


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in re.split(r"\s*,\s*|\s+", text.strip("()[] "))]
    except ValueError:
        raise UserError(f"--box takes four numbers X,Y,W,H, not {text!r}.") from None


def _summary(labels: Labels) -> str:
    boxes = [box for track in labels.tracks for box in track.boxes.values()]
    doubtful = sum(box.confidence < DOUBTFUL_BELOW and not box.approved for box in boxes)
    return (
        f"{_counted(len(boxes), 'box', 'es')} of {_counted(len(labels.tracks), 'track')}, {doubtful} doubtful"
    )


def _fill_projects(paths: list[Path], choice: TrackerChoice, again: bool) -> int:
    tracker: Tracker | None = None
    failed = []
    for path in paths:
        with ExitStack() as stack:
            try:
                project, video = stack.enter_context(open_with_video(path))
                gaps = unfilled_gaps(project, video, again)
            except (UserError, OSError) as error:
                failed.append(_reported(path, error))
                continue
            # If the tracker cannot be made, the other projects would fare no better.
            tracker = tracker or (create_with_progress(choice) if gaps else None)
            try:
                if tracker is not None:
                    with progress_bar(path.name, unit=" boxes") as progress:
                        fill_project(project, video, tracker, choice, gaps, progress)
            except Exception as error:
                failed.append(_reported(path, error))
                # It still holds the objects of the run that failed.
                tracker = None
                continue
            _tell(video.notices)
            outcome = f"filled {_counted(len(gaps), 'gap')}" if gaps else "nothing to fill"
            print(f"{path}: {outcome}.", flush=True)
    if failed and len(paths) > 1:
        raise UserError(f"{len(failed)} of {len(paths)} failed: {', '.join(failed)}.")
    return 1 if failed else 0


def _reported(path: Path, error: Exception) -> str:
    cause = str(error) if isinstance(error, UserError | OSError) else repr(error)
    _tell([f"ect: {cause}" if path.name in cause else f"ect: {path}: {cause}"])
    return str(path)


def _counted(count: int, noun: str, plural: str = "s") -> str:
    return f"{count} {noun}{'' if count == 1 else plural}"


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
