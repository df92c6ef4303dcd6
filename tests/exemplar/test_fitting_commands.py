import cv2
import numpy as np
import pytest

from tracker import UserError
from tracker.box import iou
from tracker.cli.main import main
from tracker.registry import TrackerChoice
from tracker.scenes import SCENES, scene_truth
from tracker.video.writing import write_video


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    cv2.imwrite(str(folder / "still.jpg"), SCENES["size"][0])
    write_video(folder / "clip.mp4", SCENES["lighting"].read(range(0, 100, 60)), 25)
    (folder / "notes.txt").write_text("not a picture")
    return folder


def overlap_after_a_step(choice):
    tracker, truth = choice.create(), scene_truth("size")
    tracker.init(SCENES["size"][0], truth.box(0))
    return iou(tracker.update(SCENES["size"][2]).box, truth.box(2)), tracker.snapshot()


@pytest.mark.parametrize(("features", "name", "other"), [("resnet18", "ect", "elda"), ("hog", "elda", "ect")])
def test_a_fitted_background_serves_the_trackers_with_its_features(photos, tmp_path, features, name, other):
    out = str(tmp_path / "background.safetensors")
    assert main(["fit-background", str(photos), "--features", features, "-o", out]) == 0
    overlap, snapshot = overlap_after_a_step(TrackerChoice(name, background=out))
    assert overlap > 0.7
    assert not np.allclose(snapshot.maps.ensemble, overlap_after_a_step(TrackerChoice(name))[1].maps.ensemble)
    with pytest.raises(UserError, match="other features"):
        TrackerChoice(other, background=out).create()


def test_training_a_refiner_improves_it(photos, tmp_path, capsys):
    disc = cv2.circle(np.zeros((60, 60, 4), np.uint8), (30, 30), 28, (30, 30, 250, 255), -1)
    cv2.imwrite(str(tmp_path / "disc.png"), disc)
    out = str(tmp_path / "refiner.safetensors")
    overlaps = []
    for steps in ("1", "60"):
        assert (
            main(["train-refiner", str(photos), str(tmp_path), "--scenes", "4", "--steps", steps, "-o", out])
            == 0
        )
        overlaps.append(float(capsys.readouterr().out.split("IoU of ")[1].split()[0]))
    assert overlaps[1] > overlaps[0] + 0.03
    assert overlap_after_a_step(TrackerChoice(refiner=out))[0] > 0.5


def test_bad_input_gets_one_sentence(tmp_path, capsys):
    out = str(tmp_path / "out")
    assert main(["fit-background", str(tmp_path), "-o", out]) == 1
    assert "no pictures or videos" in capsys.readouterr().err
    (tmp_path / "empty.jpg").touch()
    assert main(["fit-background", str(tmp_path), "--features", "hog", "-o", out]) == 1
    assert "empty.jpg" in capsys.readouterr().err
    for field in ("background", "refiner"):
        with pytest.raises(UserError, match=f"is not a {field}"):
            TrackerChoice(**{field: str(tmp_path / "empty.jpg")}).create()
