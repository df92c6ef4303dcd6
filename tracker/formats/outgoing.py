"""What every writer is given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TextIO, TypeVar

from tracker.errors import UserError
from tracker.formats.footage import Footage
from tracker.formats.notes import Notes
from tracker.formats.selection import Selection
from tracker.labels.model import Annotation, Labels, Track
from tracker.progress import Progress
from tracker.video import Video

Item = TypeVar("Item")
# The boxes on one frame.
Boxes = list[tuple[Track, Annotation]]


@dataclass
class Outgoing:
    labels: Labels
    selection: Selection
    # The main file, and the folder round it if the output is a folder or a zip.
    file: Path
    folder: Path | None
    video: Video | None
    footage: Footage
    progress: Progress
    notes: Notes = field(default_factory=Notes)

    @cached_property
    def frames(self) -> dict[int, Boxes]:
        """The frames that have boxes, in order."""
        frames: dict[int, Boxes] = defaultdict(list)
        for track in self.labels.tracks:
            for frame, annotation in track.boxes.items():
                frames[frame].append((track, annotation))
        return {frame: frames[frame] for frame in sorted(frames)}

    @cached_property
    def classes(self) -> dict[str, int]:
        """Labels numbered from 0. They are sorted, so that videos with the same labels agree."""
        return {label: n for n, label in enumerate(sorted({track.label for track in self.labels.tracks}))}

    @property
    def size(self) -> tuple[int, int]:
        if self.footage.size is None:
            raise UserError("This format needs the picture's size, which the input lacks; give --video.")
        return self.footage.size

    def timestamp(self, frame: int) -> float | None:
        return None if self.video is None else self.video.timestamp(frame)

    def each_frame(self) -> Iterator[tuple[int, Boxes]]:
        return self.watched(list(self.frames.items()))

    def each_box(self, track: Track) -> Iterator[tuple[int, Annotation, bool]]:
        """A track's frames and boxes, and whether the next frame has one too."""
        for frame in sorted(track.boxes):
            if not frame % 4096:
                self.progress(*self._reached)
            yield frame, track.boxes[frame], frame + 1 in track.boxes

    def watched(self, items: Sequence[Item]) -> Iterator[Item]:
        every = len(items) // 1000 + 1
        for done, item in enumerate(items):
            if not done % every:
                self._reached = done, len(items)
                self.progress(*self._reached)
            yield item

    def open(self, name: str | None = None) -> TextIO:
        """The main file, or another in the folder."""
        path = self.file if name is None else self.place(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("w", encoding="utf-8", errors="replace", newline="")

    def place(self, name: str) -> Path:
        assert self.folder is not None
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
