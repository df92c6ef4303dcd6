"""Runs in the readers' environment. Prints the exports' boxes as [frame, label, id, x, y, w, h]."""

import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

import datumaro
from pycocotools.coco import COCO


def by_datumaro(path, format):
    dataset = datumaro.Dataset.import_from(str(path), format)
    names = dataset.categories()[datumaro.AnnotationType.label]
    return [
        [
            int(re.search(r"\d+$", item.id)[0]),
            None if box.label is None else names[box.label].name,
            box.attributes.get("track_id"),
            *map(float, box.get_bbox()),
        ]
        for item in dataset
        for box in item.annotations
        if box.type == datumaro.AnnotationType.bbox and not box.attributes.get("outside")
    ]


def by_pycocotools(path):
    coco = COCO(str(path))
    return [
        [
            coco.imgs[a["image_id"]]["frame_id"],
            coco.cats[a["category_id"]]["name"],
            a["instance_id"],
            *a["bbox"],
        ]
        for a in coco.loadAnns(coco.getAnnIds())
    ]


folder = Path(sys.argv[1])
with redirect_stdout(sys.stderr):
    found = {
        "cvat": by_datumaro(folder / "cvat.xml", "cvat"),
        "cvat without video": by_datumaro(folder / "bare.xml", "cvat"),
        "mot": by_datumaro(folder / "mot", "mot_seq"),
        "mot-cvat": by_datumaro(folder / "mot-cvat", "mot_seq"),
        "coco": by_datumaro(folder / "coco", "coco"),
        "coco-images": by_datumaro(folder / "coco-images", "coco"),
        "yolo": by_datumaro(folder / "yolo", "yolo"),
        "voc": by_datumaro(folder / "voc", "voc"),
        "pycocotools": by_pycocotools(folder / "coco/annotations/instances_default.json"),
    }
print(json.dumps(found))
