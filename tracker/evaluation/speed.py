"""Timing trackers side by side on the same decoded pictures."""

import time
from collections.abc import Callable, Sequence

from tracker.base import Tracker
from tracker.box import Box, Picture
from tracker.evaluation.trials import Trial
from tracker.filling.fill import fill, gaps_of
from tracker.filling.follow import Leg, follow
from tracker.labels.model import Annotation, Labels, Track
from tracker.video import Video, open_video

GAP = 30


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def one_object(tracker: Tracker, pictures: Sequence[Picture], box: Box) -> float:
    """Seconds in `update` for all pictures but the first."""
    tracker.init(pictures[0], box)
    taken = seconds(lambda: [tracker.update(picture) for picture in pictures[1:]])
    tracker.remove(0)
    return taken


def many_objects(tracker: Tracker, pictures: Sequence[Picture], labels: Labels) -> tuple[int, float]:
    """Boxes made and seconds taken, each track being followed from its first box to its last frame."""
    spans = {
        track.id: (min(track.boxes), min(max(track.boxes), len(pictures) - 1))
        for track in labels.tracks
        if track.boxes
    }
    made, start = 0, time.perf_counter()
    for frame, picture in enumerate(pictures):
        made += len(tracker.advance(picture, frame))
        for track in labels.tracks:
            first, last = spans.get(track.id, (0, 0))
            if frame == first < last:
                tracker.add(track.id, picture, track.boxes[frame].box, frame)
            if first < last == frame:
                tracker.remove(track.id)
    return made, time.perf_counter() - start


def copies(box: Box, count: int, length: int) -> Labels:
    """The same object many times over, a pixel apart, to fill a batch."""
    moved = (Annotation(box._replace(x=box.x + index)) for index in range(count))
    return Labels([Track(index, boxes={0: each, length: each}) for index, each in enumerate(moved)])


def whole_run(tracker: Tracker, video: Video, box: Box) -> tuple[float, float, float]:
    """Seconds for decoding alone on one core, for tracking alone, and for both as `ect track` does them."""
    began = time.process_time()
    sum(1 for _ in video)
    decoding, tracking = time.process_time() - began, 0.0
    tracker.init(video[0], box)
    for first in range(1, len(video), GAP):
        pictures = list(video.read(range(first, len(video))[:GAP]))
        tracking += seconds(lambda: [tracker.update(picture) for picture in pictures])  # noqa: B023
    tracker.remove(0)
    with open_video(video.path) as uncached:
        ticks = follow(uncached, tracker, [Leg(0, 0, box, len(video) - 1)])
        return decoding, tracking, seconds(lambda: sum(1 for _ in ticks))


def correction(tracker: Tracker, trial: Trial) -> float | None:
    """Seconds to fill the two gaps beside a new keyframe, decoding included. None for a short clip."""
    frames = range(2 * GAP + 1)
    if not set(frames[::GAP]) <= set(trial.present.tolist()):
        return None
    gaps = gaps_of(0, {frame: trial.box(frame) for frame in frames[::GAP]}, frames)
    return seconds(lambda: sum(1 for _ in fill(trial.video, tracker, gaps)))
