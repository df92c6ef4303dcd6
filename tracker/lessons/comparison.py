"""Several trackers from the same box over the same pictures, and their scores against a truth."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.base import Status
from tracker.box import Box, Picture, checked_box, iou
from tracker.errors import UserError
from tracker.evaluation.metrics import Floats, overlaps
from tracker.labels.model import Labels
from tracker.progress import Progress, no_progress
from tracker.registry import TrackerChoice
from tracker.scenes import Scene


class Trace(NamedTuple):
    """One tracker's box on each of `frames`, the first being the given one, and where it said it was lost."""

    choice: TrackerChoice
    frames: range
    boxes: Floats
    lost: NDArray[np.bool_]

    def against(self, truth: Mapping[int, Box]) -> tuple[list[int], Floats]:
        """The frames that have a true box, and the IoU on each."""
        frames = [frame for frame in self.frames if frame in truth]
        rows = [self.frames.index(frame) for frame in frames]
        return frames, overlaps(self.boxes[rows], np.reshape([truth[frame] for frame in frames], (-1, 4)))


def compare(
    pictures: Iterable[Picture],
    frames: range,
    box: Box,
    choices: Sequence[TrackerChoice],
    progress: Progress = no_progress,
) -> list[Trace]:
    """`pictures` are those of `frames`, and `box` is the object on the first of them."""
    trackers = [choice.create(progress) for choice in choices]
    traces = [
        Trace(each, frames, np.empty((len(frames), 4)), np.zeros(len(frames), bool)) for each in choices
    ]
    for row, (frame, picture) in enumerate(zip(frames, pictures, strict=True)):
        for tracker, trace in zip(trackers, traces, strict=True):
            progress(row, len(frames))
            if row == 0:
                tracker.add(0, picture, checked_box(box, *picture.shape[1::-1]), frame)
                trace.boxes[row] = box
            else:
                step = tracker.advance(picture, frame)[0]
                trace.boxes[row], trace.lost[row] = step.box, step.status is Status.LOST
    return traces


def truth_of_scene(scene: Scene) -> dict[int, Box]:
    """The object's box wherever it is in the picture, hidden or not."""
    boxes = map(scene.truth.box, range(len(scene)))
    return {frame: box for frame, box in enumerate(boxes) if box.share_inside(scene.width, scene.height)}


def truth_among(labels: Labels, frame: int, box: Box) -> dict[int, Box]:
    """The boxes of the only track, or of the one that `box` overlaps most on that frame."""
    tracks = labels.tracks
    if len(tracks) != 1:
        tracks = [track for track in tracks if frame in track.boxes and iou(track.boxes[frame].box, box) > 0]
        tracks.sort(key=lambda track: -float(iou(track.boxes[frame].box, box)))
    if not tracks:
        raise UserError(f"No track of the ground truth overlaps the starting box on frame {frame}.")
    return {number: annotation.box for number, annotation in tracks[0].boxes.items()}
