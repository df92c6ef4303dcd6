from dataclasses import replace

import numpy as np
import pytest

from tracker import UserError, open_video
from tracker.scenes import SCENES, files, scene_of, scene_truth, scene_video
from tracker.scenes.scene import Actor, Pose


@pytest.mark.parametrize("name", SCENES)
def test_the_true_box_is_tight_around_the_pixels_of_the_object(name):
    scene = SCENES[name]
    empty = replace(scene, target=Actor(scene.target.paint, lambda frame: Pose(-1, -1, 0.1)))
    rows, columns = np.nonzero(np.abs(scene[20].astype(int) - empty[20]).max(2) > 20)
    x, y, w, h = scene.truth.box(20)
    assert (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) == pytest.approx(
        (x, y, x + w, y + h), abs=2
    )
    assert scene.truth.visible[0] == pytest.approx(1)


def test_each_scene_holds_its_difficulty():
    assert scene_truth("demo").visible.min() < 0.6
    assert scene_truth("demo").box(-1).h > 1.5 * scene_truth("demo").box(0).h
    assert scene_truth("occlusion").visible[[60, 75, 110]] == pytest.approx([0.4, 0, 1], abs=0.1)
    assert scene_truth("size").box(-1).h / scene_truth("size").box(0).h == pytest.approx(3, abs=0.1)
    assert np.abs(np.diff(scene_truth("fast-motion").boxes[:, 0])).max() > 45
    assert SCENES["lighting"][70].mean() < 0.35 * SCENES["lighting"][0].mean()
    assert scene_truth("leaves").visible[[0, 65, 149]] == pytest.approx([1, 0, 1])
    assert not scene_truth("cut").visible[60:].any()


def test_the_file_holds_the_frames_and_is_made_once(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path)
    path = scene_video("cut")
    with open_video(path) as video:
        assert len(video) == len(SCENES["cut"])
        assert all(np.abs(video[n].astype(int) - SCENES["cut"][n]).mean() < 4 for n in (59, 60))
    assert scene_video("cut", progress=lambda done, total: pytest.fail("made again")) == path
    assert scene_of(path) == "cut"
    assert scene_of(tmp_path / "cut.mp4") is None


def test_an_unknown_scene_names_the_known_ones():
    with pytest.raises(UserError, match="occlusion"):
        scene_video("fog")
