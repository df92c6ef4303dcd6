"""Showing a tracker the other manual boxes of a track."""

import heapq
import math
from collections import OrderedDict
from collections.abc import Mapping

from tracker.base import Tracker
from tracker.box import Box, Picture
from tracker.resampling import resampled
from tracker.video import Video

# Each costs as much as a frame, so a track with more gives those nearest in time.
MOST_EXEMPLARS = 6
# A cutting is this many boxes wide, and the box on it at most about this many pixels.
_CONTEXT = 3.2
_BOX_SIDE = 128

# Going to a keyframe means a seek, so cuttings outlive a run: the next correction needs the same ones.
_CUTTINGS_KEPT = 128
_cuttings: OrderedDict[tuple[str, int, Box], tuple[Picture, Box]] = OrderedDict()


def remember_keyframes(
    video: Video, tracker: Tracker, track: int, keyframes: Mapping[int, Box], start: int, stop: int
) -> None:
    """For a pass from `start` to `stop`: the keyframe that it is heading for first, and then the nearest."""
    if not tracker.remembers:
        return
    usable = (
        frame
        for frame, box in keyframes.items()
        if frame != start
        and frame < len(video)
        and min(box[2:]) >= 1
        and box.share_inside(video.width, video.height)
    )
    for frame in heapq.nsmallest(
        MOST_EXEMPLARS - 1, usable, key=lambda each: (each != stop, abs(each - start), each)
    ):
        tracker.remember(track, *_cutting(video, frame, keyframes[frame]), frame)


def _cutting(video: Video, frame: int, box: Box) -> tuple[Picture, Box]:
    """A small picture of the box's surroundings, and the box on it."""
    key = video.fingerprint, frame, box
    _cuttings[key] = cutting = _cuttings.pop(key, None) or _cut(video[frame], box)
    if len(_cuttings) > _CUTTINGS_KEPT:
        _cuttings.popitem(last=False)
    return cutting


def _cut(picture: Picture, box: Box) -> tuple[Picture, Box]:
    scale = max(math.sqrt(box.w * box.h) / _BOX_SIDE, 1)
    across, down = (math.ceil(side * _CONTEXT / scale) for side in box[2:])
    left, top = (
        round(middle - side * scale / 2) for middle, side in zip(box.centre, (across, down), strict=True)
    )
    piece = resampled(picture, Box(left, top, across * scale, down * scale), (across, down))
    return piece, Box((box.x - left) / scale, (box.y - top) / scale, box.w / scale, box.h / scale)
