"""Outcomes on disk: kept to resume from, written as label files, and read from other trackers' files."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

import tracker
from tracker.box import Box
from tracker.errors import UserError
from tracker.evaluation.analyst import Effort
from tracker.evaluation.datasets import Clip
from tracker.evaluation.methods import Method
from tracker.evaluation.protocols import Outcome, given_frames
from tracker.evaluation.trials import Trial
from tracker.formats import read_labels, write_labels
from tracker.labels.model import Annotation, Labels, Source, Track
from tracker.resources import resource

Result = TypeVar("Result", Outcome, Effort)

_TRACKING_CODE = ("exemplar", "features", "compressive", "filling")


def recipe(trial: Trial, method: Method, protocol: Any) -> str:
    """A name for all that decides a result, so that one made another way is never taken for it."""
    settings = None if method.choice is None else method.choice.settings()
    program = _program() if method.two_sided else None
    files = (
        ()
        if method.choice is None
        else (method.choice.weights, method.choice.background, method.choice.refiner)
    )
    changed = [Path(file).stat().st_mtime_ns for file in files if file and Path(file).is_file()]
    text = repr(
        (trial.video.fingerprint, trial.truth.tobytes(), method, settings, protocol, program, changed)
    )
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


@cache
def _program() -> tuple[str, str]:
    """The release, and a hash of the code and models that track, which change more often in a checkout."""
    package = Path(tracker.__file__).parent
    files = [file for folder in _TRACKING_CODE for file in sorted((package / folder).rglob("*.py"))]
    files += sorted(resource("").glob("*.safetensors"))
    return version("ect-labeller"), hashlib.blake2b(b"".join(map(Path.read_bytes, files))).hexdigest()


def kept(path: Path, kind: type[Result], compute: Callable[[], Result]) -> Result:
    """The result in this file; if there is none, it is computed and stored there."""
    try:
        with path.open("rb") as file:
            return kind(**{name: array[()] for name, array in np.load(file).items()})
    except (OSError, ValueError, EOFError, TypeError, BadZipFile):
        # Missing, or cut short by the interruption that is being resumed from.
        path.parent.mkdir(parents=True, exist_ok=True)
    result = compute()
    np.savez(path, **result._asdict())
    return result


def write_boxes(outcome: Outcome, path: Path) -> None:
    given = set(outcome.given.tolist())
    boxes = {
        frame: Annotation(Box(*box), Source.MANUAL if frame in given else Source.TRACKED, sure)
        for frame, (box, sure) in enumerate(zip(outcome.boxes.tolist(), outcome.confidence, strict=True))
        if not np.isnan(box[0])
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_labels(Labels([Track(1, boxes=boxes)]), path)


def read_outcome(folder: Path, clip: Clip, trial: Trial, every: int) -> Outcome:
    """Another tracker's boxes: our CSV, or a line a frame in the pixel convention of the data set's truth."""
    names = (f"{clip.name}.csv", f"{clip.name}.txt", f"{clip.name}/{clip.name}_001.txt")
    path = next((folder / name for name in names if (folder / name).is_file()), None)
    if path is None:
        raise UserError(f"{folder} has no result for {clip.name}: expected {names[0]} or {names[1]}.")
    by_line = path.suffix == ".txt"
    tracks = read_labels(path, ("otb" if clip.format == "otb" else "vot") if by_line else "csv").labels.tracks
    if len(tracks) != 1:
        raise UserError(f"{path} has {len(tracks)} objects, and a clip is scored on one.")
    count, early = len(trial.truth), 0
    if by_line:
        lines = sum(bool(line.strip()) for line in path.read_bytes().splitlines())
        early = clip.first_frame if lines == count + clip.first_frame else 0
        if lines < count:
            raise UserError(f"{path} has {lines} lines, and {clip.name} has {count} frames to score.")
    boxes, confidence = np.full((count, 4), np.nan), np.zeros(count)
    for frame, annotation in tracks[0].boxes.items():
        if 0 <= frame - early < count:
            boxes[frame - early], confidence[frame - early] = annotation.box, annotation.confidence
    given = given_frames(trial, every)
    # Toolkits write a code, or nothing, for a frame whose box was given.
    boxes[given] = trial.truth[given]
    return Outcome(trial.truth, np.array(given), boxes, confidence, np.nan)
