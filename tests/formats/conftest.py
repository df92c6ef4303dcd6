import cv2
import numpy as np
import pytest

from tracker.box import Box
from tracker.formats import read_labels
from tracker.labels.model import Annotation, Attribute, AttributeKind, Labels, Source, Track
from tracker.video import open_video
from tracker.video.writing import write_video

FRAMES = 12


def _grey(frame):
    return np.full((120, 160, 3), 20 * frame + 10, np.uint8)


@pytest.fixture(scope="session")
def grey_clip(tmp_path_factory):
    """160x120 at 29.97 frames/s. Frame n has the brightness 20n + 10."""
    path = tmp_path_factory.mktemp("grey") / "clip.mp4"
    write_video(path, map(_grey, range(FRAMES)), 30000 / 1001)
    return path


@pytest.fixture
def video(grey_clip):
    with open_video(grey_clip) as opened:
        yield opened


@pytest.fixture
def image_folder(tmp_path):
    def make(names):
        folder = tmp_path / "images"
        folder.mkdir()
        for name in names:
            cv2.imwrite(str(folder / name), _grey(0))
        return open_video(folder)

    return make


@pytest.fixture
def labels():
    """A car that is absent on frames 4 and 5, and a person who stays to the last frame."""
    car = {
        n: Annotation(Box(10.25 + n, 20.5, 30, 40), Source.TRACKED, 0.75, occluded=n == 2, approved=n < 3)
        for n in (1, 2, 3, 6, 7)
    }
    person = {n: Annotation(Box(100, 50 + n, 20, 30)) for n in range(2, FRAMES)}
    tracks = [Track(1, "car", car, attributes={"make": "Saab"}), Track(4, "person", person)]
    return Labels(tracks, [Attribute("make", AttributeKind.TEXT)])


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and import it."""

    def read(name, content, *arguments, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(path, *arguments, **options)

    return read
