"""What a label file may say about its video."""

import math
from dataclasses import dataclass

from tracker.formats.limits import MAX_FRAME
from tracker.video import Video


@dataclass
class Footage:
    name: str = "video"
    size: tuple[int, int] | None = None
    frames: int | None = None
    fps: float | None = None

    def credible(self) -> "Footage":
        """Without what no video could have."""
        return Footage(
            self.name,
            self.size if self.size and min(self.size) > 0 else None,
            self.frames if self.frames and 0 < self.frames <= MAX_FRAME else None,
            self.fps if self.fps and 0 < self.fps < math.inf else None,
        )

    @classmethod
    def of(cls, video: Video) -> "Footage":
        return cls(video.path.name, (video.width, video.height), len(video), video.fps)
