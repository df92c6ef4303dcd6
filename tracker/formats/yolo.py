"""An Ultralytics YOLO data set."""

import yaml

from tracker.formats.outgoing import Outgoing
from tracker.formats.pictures import frame_stem, on_picture, save_frames

_IMAGES = "images/train"


def write(out: Outgoing) -> None:
    width, height = out.size
    for frame in save_frames(out, _IMAGES):
        with out.open(f"labels/train/{frame_stem(frame)}.txt") as file:
            for track, annotation in out.frames[frame]:
                if box := on_picture(out, annotation.box):
                    x, y = box.centre
                    shares = (x / width, y / height, box.w / width, box.h / height)
                    file.write(f"{out.classes[track.label]} {' '.join(f'{share:.6f}' for share in shares)}\n")
    with out.open() as file:
        file.write("# Ultralytics requires val. Point it at another video before trusting its scores.\n")
        settings = {"train": _IMAGES, "val": _IMAGES, "names": dict(enumerate(out.classes))}
        yaml.safe_dump(settings, file, allow_unicode=True, sort_keys=False)
