"""Times `ect convert` from each format to the same format: python -m tests.benchmarks.formats [BOXES ...]"""

import io
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tracker.box import Box
from tracker.cli.main import main
from tracker.formats import FORMATS, write_labels
from tracker.formats.footage import Footage
from tracker.labels.model import Annotation, Labels, Source, Track

# Seconds allowed for a million boxes.
TARGETS = {"csv": 10, "mot": 10, "mot-cvat": 10, "cvat": 30, "coco": 30, "label-studio": 30, "otb": 30}


def random_labels(boxes, tracks):
    values = np.random.default_rng(0).uniform(0.01, 1, (tracks, boxes // tracks, 5)) * (900, 500, 200, 200, 1)
    return Labels(
        [
            Track(
                key,
                "person",
                {n: Annotation(Box(*r[:4]), Source.TRACKED, r[4]) for n, r in enumerate(rows.tolist())},
            )
            for key, rows in enumerate(values, 1)
        ]
    )


def measure(format, boxes, folder):
    source, output = (Path(folder, name + FORMATS[format].suffix) for name in ("in", "out"))
    labels = random_labels(boxes, 1 if format == "otb" else 100)
    write_labels(labels, source, format, footage=Footage(size=(1920, 1080)))
    del labels
    wall, cpu = time.perf_counter(), time.process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        status = main(["convert", str(source), str(output), "--from", format, "--to", format])
    assert status == 0, errors.getvalue()
    return time.perf_counter() - wall, time.process_time() - cpu, source.stat().st_size / 1e6


if __name__ == "__main__":
    print(
        "| Format | Boxes | File, MB | Seconds | CPU seconds | Seconds a million | Target |\n"
        + "|---" * 7
        + "|"
    )
    for format, target in TARGETS.items():
        for boxes in map(int, sys.argv[1:] or (100_000, 1_000_000)):
            with TemporaryDirectory() as folder:
                wall, cpu, size = measure(format, boxes, folder)
            times = f"{wall:.1f} | {cpu:.2f} | {wall * 1e6 / boxes:.1f}"
            print(f"| {format} | {boxes:,} | {size:.0f} | {times} | {target} |", flush=True)
