"""A clip made ready to track: the frames that are scored, perhaps made harder, and their true boxes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracker.box import Box
from tracker.errors import UserError
from tracker.evaluation.datasets import Clip
from tracker.evaluation.metrics import Floats
from tracker.formats import read_labels
from tracker.video import Video, open_video
from tracker.video.excerpt import excerpt


@dataclass(frozen=True)
class Variant:
    """How a clip is made harder. The default leaves it as it is."""

    step: int = 1
    reverse: bool = False
    midway: bool = False
    half_size: bool = False

    def __str__(self) -> str:
        words = {
            f"one frame in {self.step}": self.step > 1,
            "reversed": self.reverse,
            "started midway": self.midway,
            "half size": self.half_size,
        }
        return ", ".join(text for text, applies in words.items() if applies)


@dataclass(frozen=True)
class Trial:
    video: Video
    # One box a frame; NaN where the object is absent. It is there on the first frame and on the last.
    truth: Floats

    @property
    def present(self) -> NDArray[np.int64]:
        """The frames that are scored."""
        return np.flatnonzero(~np.isnan(self.truth[:, 0]))

    def nearest_present(self, frames: NDArray[np.int64]) -> list[int]:
        """For each frame, the first from it on where a box can be drawn; in order, and none twice."""
        present = self.present
        return np.unique(present[np.searchsorted(present, frames)]).tolist()

    def box(self, frame: int) -> Box:
        return Box(*self.truth[frame].tolist())


@contextmanager
def open_trial(clip: Clip, variant: Variant) -> Iterator[Trial]:
    with open_video(clip.footage) as whole:
        truth = _truth(clip, whole)
        frames = _trimmed(range(clip.first_frame, len(whole)), truth, clip)[:: -1 if variant.reverse else 1]
        frames = _trimmed(frames[len(frames) // 2 if variant.midway else 0 :], truth, clip)
        frames = _trimmed(frames[:: variant.step], truth, clip)
        shrink = 2 if variant.half_size else 1
        width, height = max(whole.width // shrink, 1), max(whole.height // shrink, 1)
        boxes = truth[frames] * np.tile([width / whole.width, height / whole.height], 2)
        # No tracker starts from less than a pixel.
        boxes[:, 2:] = boxes[:, 2:].clip(1)
        with excerpt(whole, frames, (width, height)) as video:
            yield Trial(video, boxes)


def _truth(clip: Clip, video: Video) -> Floats:
    tracks = read_labels(clip.truth, clip.format, video).labels.tracks
    if len(tracks) != 1:
        raise UserError(f"{clip.truth} has {len(tracks)} objects, and a clip is scored on one.")
    truth = np.full((len(video), 4), np.nan)
    for frame, annotation in tracks[0].boxes.items():
        if min(annotation.box[2:]) > 0 and annotation.box.share_inside(video.width, video.height) > 0:
            truth[frame] = annotation.box
    return truth


def _trimmed(frames: range, truth: Floats, clip: Clip) -> range:
    """From the first of the frames that has a true box to the last."""
    present = np.flatnonzero(~np.isnan(truth[frames, 0]))
    if len(present) < 2:
        raise UserError(
            f"{clip.truth} has true boxes on fewer than two of the frames, so there is nothing to score."
        )
    return frames[present[0] : present[-1] + 1]
