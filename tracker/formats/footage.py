"""What a label file may say about its video."""

from dataclasses import dataclass

from tracker.video import Video


@dataclass
class Footage:
    name: str = "video"
    size: tuple[int, int] | None = None
    frames: int | None = None
    fps: float | None = None

    @classmethod
    def of(cls, video: Video) -> "Footage":
        return cls(video.path.name, (video.width, video.height), len(video), video.fps)
