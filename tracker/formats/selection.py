"""Which boxes an export keeps."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from tracker.errors import UserError
from tracker.labels.model import Annotation, Labels, Source


def is_checked(annotation: Annotation) -> bool:
    """A box that a person drew needs no approval."""
    return annotation.approved or annotation.source is Source.MANUAL


@dataclass(frozen=True)
class Selection:
    """Every `every`th frame from `first` to `last`, both included. None means to the end, or all tracks."""

    first: int = 0
    last: int | None = None
    every: int = 1
    approved_only: bool = False
    tracks: Collection[int] | None = None

    def __post_init__(self) -> None:
        if self.every < 1:
            raise UserError(f"Every Nth frame needs an N of 1 or more, not {self.every}.")
        if self.first < 0 or (self.last is not None and self.last < self.first):
            raise UserError(f"There are no frames from {self.first} to {self.last}.")

    def frames(self, count: int) -> range:
        return range(self.first, count if self.last is None else min(self.last + 1, count), self.every)

    def apply(self, labels: Labels, whole_frames: bool) -> Labels:
        """With `whole_frames`, one unapproved box leaves out its whole frame."""
        tracks = [track for track in labels.tracks if self.tracks is None or track.id in self.tracks]
        if missing := set(self.tracks or ()) - {track.id for track in tracks}:
            raise UserError(f"There is no track {min(missing)}.")
        if self != Selection(tracks=self.tracks):
            frames = self.frames(1 + max((max(track.boxes, default=0) for track in tracks), default=0))
            spoilt = set()
            if self.approved_only and whole_frames:
                spoilt = {n for track in tracks for n, box in track.boxes.items() if not is_checked(box)}
            tracks = [
                replace(
                    track,
                    boxes={
                        n: box
                        for n, box in track.boxes.items()
                        if n in frames and n not in spoilt and (not self.approved_only or is_checked(box))
                    },
                )
                for track in tracks
            ]
        return Labels([track for track in tracks if track.boxes], labels.attributes)


EVERYTHING = Selection()
