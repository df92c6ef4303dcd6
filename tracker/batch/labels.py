"""Runs over labels that are held in memory. No project is read or written."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tracker.base import Tracker
from tracker.box import Box, checked_box
from tracker.errors import UserError
from tracker.filling.fill import Gap, fill, gaps_of
from tracker.filling.follow import Leg, follow
from tracker.filling.results import Tick
from tracker.labels.model import Annotation, Labels, Source, Track
from tracker.progress import Progress, no_progress
from tracker.video import Video


def checked_start(video: Video, box: Iterable[float], frame: int) -> Box:
    """The box, if a tracker can start from it on that frame."""
    if not 0 <= frame < len(video):
        raise UserError(f"There is no frame {frame}: {video.path.name} has frames 0 to {len(video) - 1}.")
    return checked_box(box, video.width, video.height)


def follow_box(
    video: Video, tracker: Tracker, box: Iterable[float], frame: int = 0, progress: Progress = no_progress
) -> Labels:
    """One track, from a box to the end of the video, even after a loss."""
    start = checked_start(video, box, frame)
    track = Track(1, boxes={frame: Annotation(start)})
    leg = Leg(track.id, frame, start, len(video) - 1, {frame: start})
    _apply(follow(video, tracker, [leg]), {track.id: track}, progress)
    return Labels([track])


def gaps_in(labels: Labels, video: Video) -> list[Gap]:
    """The gaps between and around each track's manual boxes, which are checked against the video."""
    keyframes = {
        track.id: {frame: each.box for frame, each in track.boxes.items() if each.source is Source.MANUAL}
        for track in labels.tracks
    }
    if not any(keyframes.values()):
        raise UserError("There is no keyframe to track from: a keyframe is a box whose source is manual.")
    frames = range(len(video))
    gaps = [gap for t in labels.tracks for gap in gaps_of(t.id, keyframes[t.id], frames, t.outside)]
    check_anchors(gaps, video)
    return gaps


def check_anchors(gaps: Iterable[Gap], video: Video) -> None:
    for gap in gaps:
        for frame in (gap.first - 1, gap.last + 1):
            try:
                if frame in gap.keyframes:
                    checked_start(video, gap.keyframes[frame], frame)
            except UserError as error:
                raise UserError(f"Track {gap.track}, frame {frame}: {error}") from error


def fill_labels(video: Video, tracker: Tracker, labels: Labels, progress: Progress = no_progress) -> Labels:
    """A copy with every track filled from its manual boxes. Manual and approved boxes stay as they are."""
    tracks = {track.id: replace(track, boxes=dict(track.boxes)) for track in labels.tracks}
    _apply(fill(video, tracker, gaps_in(labels, video)), tracks, progress)
    for track in labels.tracks:
        _carry_attributes(track.boxes, tracks[track.id].boxes)
    return replace(labels, tracks=list(tracks.values()))


def _apply(ticks: Iterable[Tick], tracks: Mapping[int, Track], progress: Progress) -> None:
    for tick in ticks:
        for track, frame, annotation in tick.proposals:
            boxes = tracks[track].boxes
            if (old := boxes.get(frame)) and (old.approved or old.source is Source.MANUAL):
                continue
            if annotation is None:
                boxes.pop(frame, None)
            else:
                boxes[frame] = annotation
        progress(tick.done, tick.total)
    for each in tracks.values():
        each.boxes = dict(sorted(each.boxes.items()))


def _carry_attributes(given: Mapping[int, Annotation], boxes: dict[int, Annotation]) -> None:
    """A value that changes by frame holds from the box that has it until the next."""
    held = given[min(given)].attributes if given else None
    for frame, annotation in boxes.items():
        held = given[frame].attributes if frame in given else held
        if held is not annotation.attributes:
            boxes[frame] = annotation._replace(attributes=held)
