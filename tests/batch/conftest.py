import pytest

from tests.batch.moving import write_clip


@pytest.fixture(scope="session")
def moving_clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("moving") / "clip.mp4")
