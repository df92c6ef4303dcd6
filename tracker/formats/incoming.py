"""What every reader fills: tracks checked as they arrive, notes, and facts about the video."""

import re
import zipfile
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from operator import attrgetter, is_
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from tracker.box import Box
from tracker.formats.attributes import settle_attributes
from tracker.formats.footage import Footage
from tracker.formats.limits import MAX_BOXES, MAX_FRAME, MAX_PIXELS, MAX_TRACK_ID
from tracker.formats.notes import Notes, listed
from tracker.labels.model import DEFAULT_LABEL, Annotation, Attribute, Labels, Source, Track
from tracker.progress import Progress
from tracker.video import Video

# A file on disk or in a zip.
Member = Path | zipfile.Path


def parent_of(file: Member) -> Member:
    return cast(Member, file.parent)


class Malformed(Exception):
    """The cause, as a clause. `Incoming.place` says where, and the caller names the file."""


class Keyframe(NamedTuple):
    frame: int
    annotation: Annotation
    visible: bool
    # The object stays in view until the next keyframe.
    continues: bool


class Incoming:
    def __init__(self, file: Member, video: Video | None, progress: Progress) -> None:
        self.file = file
        self.video = video
        self.progress = progress
        self.notes = Notes()
        self.footage = Footage()
        self.attributes: dict[str, Attribute] = {}
        # Where the reader is, for messages: a line's number, or words.
        self.place: int | str | None = None
        self._tracks: dict[Hashable, Track] = {}
        self._room = MAX_BOXES

    @property
    def folder(self) -> Member:
        return parent_of(self.file)

    def track(self, key: Hashable, label: str) -> Track:
        """A key that is a whole number becomes the track's id. None gives a new track each time."""
        if key is None:
            key = object()
        track = self._tracks.get(key)
        if track is None:
            own = isinstance(key, int) and 0 <= key <= MAX_TRACK_ID
            track = self._tracks[key] = Track(key if own else -1, label or DEFAULT_LABEL)  # type: ignore[arg-type]
        elif label and label != track.label:
            self.notes.say("Where a track had several labels, it took the first.")
        return track

    def add(self, track: Track, frame: int, annotation: Annotation) -> None:
        x, y, w, h = annotation.box
        # NaN fails these comparisons too.
        if not (0 <= w < MAX_PIXELS and 0 <= h < MAX_PIXELS and abs(x) < MAX_PIXELS and abs(y) < MAX_PIXELS):
            raise Malformed(
                f"{x:g},{y:g},{w:g},{h:g} is not a box: that is four numbers under {MAX_PIXELS:,}, "
                "with no negative size"
            )
        if not 0 <= frame <= MAX_FRAME:
            raise Malformed(f"the frame is before the first, or past the limit of {MAX_FRAME:,}")
        if not (w and h):
            self.notes.count("Boxes of no size passed over")
        elif (earlier := track.boxes.setdefault(frame, annotation)) is annotation:
            self._room -= 1
            if self._room < 0:
                self._refuse_more()
        elif earlier.box == annotation.box:
            self.notes.count("Repeated boxes passed over")
        else:
            raise Malformed("a track has two boxes on one frame; give each object an id of its own")

    def add_all(
        self, lines: Iterable[int], tracks: list[Track], frames: list[int], annotations: list[Annotation]
    ) -> None:
        """`add` for many. Where all are in order, which is usual, there is no call into Python for each."""
        boxes = np.fromiter(chain.from_iterable(map(attrgetter("box"), annotations)), float).reshape(-1, 4)
        plain = (boxes[:, 2:] > 0).all() and (abs(boxes) < MAX_PIXELS).all()
        if plain and min(frames) >= 0 and max(frames) <= MAX_FRAME and len(frames) <= self._room:
            stored = map(dict.setdefault, map(attrgetter("boxes"), tracks), frames, annotations)
            if all(map(is_, stored, annotations)):
                self._room -= len(frames)
                return
        for line, track, frame, annotation in zip(lines, tracks, frames, annotations, strict=True):
            self.place = line
            self.add(track, frame, annotation)

    def add_keyframes(self, track: Track, keyframes: Iterable[Keyframe], step: int = 1) -> None:
        """Add the keyframes and the boxes between them. A last one that continues is held to the end."""
        keys = sorted(keyframes, key=lambda key: key.frame)
        for key, following in zip(keys, [*keys[1:], None], strict=False):
            if key.visible:
                self.add(track, key.frame, key.annotation)
            if not key.continues:
                track.outside.append(key.frame + key.visible)
                continue
            if following is None:
                stop = self.footage.frames or (len(self.video) if self.video is not None else 0)
                held = range(key.frame + step, stop, step)
                self._add_between(track, key, key._replace(frame=stop), held)
                self.notes.count("Tracks with no end, held still to the last frame", bool(held))
                self.notes.count(
                    "Tracks with no end, stopped at their last box for want of a video", not stop
                )
            elif following.frame > key.frame + step:
                self._add_between(track, key, following, range(key.frame + step, following.frame, step))

    def choose_video(self, names: Mapping[Any, str]) -> Any:
        """The key of the one video, of several in the file, that has our video's name."""
        if self.video is not None:
            # Label Studio puts eight hex digits before an uploaded file's name.
            ours = re.compile(rf"(.*[/\\=])?([0-9a-f]{{8}}-)?{re.escape(self.video.path.stem)}(\.\w+)?")
            if len(matching := [key for key, name in names.items() if ours.fullmatch(name)]) == 1:
                self.notes.count("Other videos in the file passed over", len(names) - 1)
                return matching[0]
        raise Malformed(
            f"it labels {len(names)} videos ({listed(sorted(names.values()), 3)}); "
            "open one of that name, or give it with --video"
        )

    def has_frame(self, frame: int) -> bool:
        return any(frame in track.boxes for track in self._tracks.values())

    def shift_frames(self, by: int) -> None:
        for track in self._tracks.values():
            track.boxes = {frame + by: annotation for frame, annotation in track.boxes.items()}
            track.outside = [frame + by for frame in track.outside]

    def labels(self) -> Labels:
        tracks = [track for track in self._tracks.values() if track.boxes]
        taken = {track.id for track in tracks}
        free = (number for number in count(1) if number not in taken)
        end = self.footage.frames or MAX_FRAME
        for track in tracks:
            if track.id < 0:
                track.id = next(free)
            track.outside = sorted({n for n in track.outside if 0 <= n < end and n not in track.boxes})
            if (frames := sorted(track.boxes)) != list(track.boxes):
                track.boxes = {frame: track.boxes[frame] for frame in frames}
        tracks.sort(key=lambda track: track.id)
        return Labels(tracks, settle_attributes(tracks, self.attributes))

    def watched(self, items: Sequence[Any]) -> Iterator[Any]:
        for done, item in enumerate(items):
            if not done % 4096:
                self.progress(done, len(items))
            yield item

    def _add_between(self, track: Track, before: Keyframe, after: Keyframe, frames: range) -> None:
        if frames[self._room :]:
            self._refuse_more()
        first, last = before.annotation, after.annotation
        confidence = min(first.confidence, last.confidence)
        for done, frame in enumerate(frames, 1):
            if not done % 65536:
                self.progress(done, len(frames))
            share = (frame - before.frame) / (after.frame - before.frame)
            box = Box._make([a + (b - a) * share for a, b in zip(first.box, last.box, strict=True)])
            between = Annotation(
                box, Source.INTERPOLATED, confidence, first.occluded, attributes=first.attributes
            )
            self.add(track, frame, between)

    def _refuse_more(self) -> None:
        raise Malformed(f"there are more boxes than the limit of {MAX_BOXES:,}")
