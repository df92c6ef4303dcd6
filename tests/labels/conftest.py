from types import SimpleNamespace

import pytest

from tracker.labels import Project, project_path


@pytest.fixture
def video(tmp_path):
    """All that a project asks of its video."""
    path = tmp_path / "clip.mp4"
    path.touch()
    return SimpleNamespace(path=path, fingerprint="the first")


@pytest.fixture
def project(video):
    with Project.open(project_path(video.path), video) as opened:
        yield opened
