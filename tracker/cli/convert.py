"""`ect convert`: labels from one format to another."""

import argparse
import gc
import sys
from contextlib import nullcontext
from pathlib import Path

from tracker.cli.options import progress_bar
from tracker.formats import FORMATS, Selection, check_output, write_labels
from tracker.formats.reading import read_with_footage, video_of_project
from tracker.formats.table import READABLE, WRITABLE
from tracker.formats.writing import output_format
from tracker.video import open_video


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a project (.ect), a label file, or a zip or folder with one")
    add("output", type=Path, metavar="OUT", help="a file, a zip, or a new folder")
    add("--from", dest="source", metavar="FORMAT", help=f"where the file is ambiguous: {', '.join(READABLE)}")
    add("--to", metavar="FORMAT", help=f"unless OUT ends in .csv, .xml or .mp4: {', '.join(WRITABLE)}")
    add("--video", type=Path, help="the video, for its size, times and frames; a project knows its own")
    add("--first", type=int, default=0, metavar="FRAME", help="keep frames from this one, counting from 0")
    add("--last", type=int, metavar="FRAME", help="keep frames up to and including this one")
    add("--every", type=int, default=1, metavar="N", help="keep every Nth frame, starting at --first")
    add("--approved-only", action="store_true", help="keep only approved boxes and those drawn by hand")
    add("--track", type=int, action="append", metavar="ID", help="keep only this track; may be repeated")


def run(arguments: argparse.Namespace) -> int:
    # Boxes form no cycles, and searching a million of them for one takes seconds.
    gc.disable()
    try:
        _convert(arguments)
    finally:
        gc.enable()
    return 0


def _convert(arguments: argparse.Namespace) -> None:
    source, output = arguments.input, arguments.output
    format = output_format(output, arguments.to)
    selection = Selection(
        arguments.first, arguments.last, arguments.every, arguments.approved_only, arguments.track
    )
    video_path = arguments.video or video_of_project(source)
    inside_source = source.resolve() in output.resolve().parents
    check_output(output, [source, video_path, output if inside_source else None], format)
    with nullcontext() if video_path is None else open_video(video_path) as video:
        with progress_bar("Reading", bar_format="{l_bar}{bar}| {elapsed}") as progress:
            (labels, notes), footage = read_with_footage(source, arguments.source, video, (), progress)
        with progress_bar("Writing", bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as progress:
            notes += write_labels(
                labels, output, format, video, selection, footage=footage, progress=progress
            )
        for note in [*(() if video is None else video.notices), *notes]:
            print(note, file=sys.stderr)
    print(f"Wrote {output} ({FORMATS[format].title}).")
