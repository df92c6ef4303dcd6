"""datumaro and pycocotools find the same boxes on the same frames in our exports."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tracker.formats import write_labels

# What each reader leaves as the file has it: the first frame's number, and what is added to x, y, w and h.
CONVENTIONS = {"mot": (1, (1, 1, 0, 0)), "mot-cvat": (1, (0, 0, 0, 0)), "voc": (0, (1, 1, -1, -1))}


@pytest.mark.skipif("ECT_READERS_PYTHON" not in os.environ, reason="`make test` sets ECT_READERS_PYTHON")
def test_other_readers_find_our_boxes(labels, video, tmp_path):
    (tmp_path / "coco").mkdir()
    write_labels(labels, tmp_path / "bare.xml")
    write_labels(labels, tmp_path / "cvat.xml", video=video)
    for format in ("mot", "mot-cvat", "coco", "coco-images", "yolo", "voc"):
        write_labels(labels, tmp_path / format, format, video)

    command = [os.environ["ECT_READERS_PYTHON"], Path(__file__).with_name("other_readers.py"), tmp_path]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    found = json.loads(ran.stdout)

    ours = sorted((n, t.label, t.id, each.box) for t in labels.tracks for n, each in t.boxes.items())
    assert len(found) == 9
    for name, rows in found.items():
        first, added = CONVENTIONS.get(name, (0, (0, 0, 0, 0)))
        rows.sort(key=lambda row: (row[0], row[3]))
        for (frame, label, key, box), row in zip(ours, rows, strict=True):
            assert row[0] == frame + first, name
            assert row[1] == label or name == "mot", name
            assert row[2] == key or name in ("yolo", "voc"), name
            expected = [value + more for value, more in zip(box, added, strict=True)]
            assert row[3:] == pytest.approx(expected, abs=0.5 if name == "voc" else 0.01), name
