"""Each benchmark's folder, laid out as it is downloaded."""

import cv2
import numpy as np
import pytest

from tests.video.clips import number_on, numbered
from tracker import UserError
from tracker.evaluation.datasets import find_clips
from tracker.evaluation.trials import Variant, open_trial


def sequence(folder, pictures, count, **files):
    (folder / pictures).mkdir(parents=True)
    for number in range(count):
        cv2.imwrite(str(folder / pictures / f"{number + 1:04}.jpg"), numbered(number % 256, 32, 16))
    for name, text in files.items():
        (folder / name).write_text(text)


def lines(count, separator=","):
    return "".join(separator.join(map(str, (1 + n % 20, 3, 8, 6))) + "\n" for n in range(count))


def seen(root, variant=Variant()):  # noqa: B008
    """For each clip: the numbers on its pictures, and the left edges of its true boxes."""
    found = {}
    for clip in find_clips(root):
        with open_trial(clip, variant) as trial:
            found[clip.name] = [number_on(picture) for picture in trial.video], trial.truth[:, 0].tolist()
    return found


def test_otb_with_its_oddities(tmp_path):
    sequence(tmp_path / "David", "img", 770, **{"groundtruth_rect.txt": lines(471)})
    sequence(tmp_path / "Football1", "img", 6, **{"groundtruth_rect.txt": lines(4, "\t")})
    sequence(tmp_path / "Tiger1", "img", 8, **{"groundtruth_rect.txt": lines(8, " ")})
    for name, first in (("Jogging", lines(3)), ("Human4", "")):
        sequence(
            tmp_path / name, "img", 3, **{"groundtruth_rect.1.txt": first, "groundtruth_rect.2.txt": lines(3)}
        )
    found = seen(tmp_path)
    assert list(found) == ["David", "Football1", "Human4", "Jogging-1", "Jogging-2", "Tiger1"]
    assert (len(found["David"][0]), found["David"][0][0], found["David"][1][0]) == (471, 299 % 256, 0)
    assert found["Football1"] == ([0, 1, 2, 3], [0, 1, 2, 3])
    assert found["Tiger1"] == ([5, 6, 7], [5, 6, 7])
    assert [clip.attributes for clip in find_clips(tmp_path, ["Jog*"])] == [("OPR", "OCC", "DEF")] * 2


def test_got10k_lasot_and_vot(tmp_path):
    truth = {"groundtruth.txt": lines(3)}
    sequence(tmp_path / "val" / "GOT-10k_Val_000001", "", 3, **truth, **{"absence.label": "0\n1\n0\n"})
    sequence(tmp_path / "cat" / "cat-1", "img", 3, **truth, **{"out_of_view.txt": "1,0,0"})
    sequence(tmp_path / "sequences" / "ants", "color", 2, **{"groundtruth.txt": "4,1,9,4,6,9,2,6\n" * 2})
    np.testing.assert_equal(
        seen(tmp_path),
        {
            "GOT-10k_Val_000001": ([0, 1, 2], [1, np.nan, 3]),
            "cat-1": ([1, 2], [2, 3]),
            "ants": ([0, 1], [2, 2]),
        },
    )


@pytest.mark.parametrize(
    ("variant", "frames"),
    [
        (Variant(step=3), [0, 3, 6, 9]),
        (Variant(midway=True), [5, 6, 7, 8, 9]),
        (Variant(step=3, reverse=True), [9, 6, 3, 0]),
        (Variant(step=2, reverse=True, midway=True, half_size=True), [4, 2, 0]),
    ],
)
def test_harder_versions_keep_pictures_and_truth_together(tmp_path, variant, frames):
    sequence(tmp_path / "clip", "img", 10, **{"groundtruth_rect.txt": lines(10)})
    scale = 0.5 if variant.half_size else 1
    assert seen(tmp_path / "clip", variant) == {"clip": (frames, [frame * scale for frame in frames])}


def test_what_cannot_be_scored_says_why(tmp_path):
    with pytest.raises(UserError, match="holds no clips"):
        find_clips(tmp_path)
    sequence(tmp_path / "test" / "withheld", "", 3, **{"groundtruth.txt": lines(1)})
    with pytest.raises(UserError, match="has a name like 'x"):
        find_clips(tmp_path, ["x*"])
    with pytest.raises(UserError, match="fewer than two"):
        seen(tmp_path)
