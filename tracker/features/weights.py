"""Published weight files: downloaded once, checked, and kept in the user's cache."""

import os
from dataclasses import dataclass
from pathlib import Path

from tracker.errors import UserError
from tracker.folders import cache_folder
from tracker.progress import Progress, no_progress

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Weights:
    title: str
    file_name: str
    url: str
    digest: str

    @property
    def path(self) -> Path:
        return Path(os.environ.get("ECT_WEIGHTS_DIR") or cache_folder() / "weights") / self.file_name

    def is_cached(self) -> bool:
        return self.path.is_file()

    def fetch(self, own_file: str | None = None, progress: Progress = no_progress) -> Path:
        """The file that the user named, or else the published one."""
        if own_file is not None:
            if not Path(own_file).is_file():
                raise UserError(f"The weights file {own_file} does not exist.")
            return Path(own_file)
        import pooch

        pooch.get_logger().setLevel("WARNING")
        download = pooch.HTTPDownloader(_Bar(progress), chunk_size=1 << 18, timeout=_PATIENCE_SECONDS)
        try:
            pooch.retrieve(self.url, self.digest, self.file_name, self.path.parent, downloader=download)
        except (OSError, ValueError) as error:
            cause = "it arrived damaged" if isinstance(error, ValueError) else _cause(error)
            raise UserError(
                f"The {self.title} weights could not be downloaded ({cause}): try again online, or fetch "
                f"{self.url} elsewhere and name it with --weights. The trackers without a CNN (elda, ct, "
                "csrt and kcf) still work."
            ) from error
        return self.path


def _cause(error: OSError) -> str:
    """Disk errors explain themselves; those of the network come as pages of text."""
    return error.strerror if error.errno and error.strerror else "the server could not be reached"


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = self.total = 0

    def update(self, count: int) -> None:
        self._done = min(self._done + count, self.total)
        self._progress(self._done, self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


RESNET18 = Weights(
    "ResNet-18",
    "resnet18.tv_in1k.safetensors",
    "https://huggingface.co/timm/resnet18.tv_in1k/resolve/main/model.safetensors",
    "sha256:694f673df6520a3158624e8a89af086f59923ee4cd7436fe5bc3bc71d295ad81",
)
VGG_F = Weights(
    "VGG-F",
    "imagenet-vgg-f.mat",
    "http://www.vlfeat.org/matconvnet/models/imagenet-vgg-f.mat",
    "md5:3513562d28089bd965cc050cbf8597a6",
)
