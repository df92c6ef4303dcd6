"""What is inside each box, in a folder for each track."""

import re
from collections.abc import Iterator
from pathlib import Path

from tracker.box import Picture
from tracker.formats.outgoing import Outgoing
from tracker.formats.pictures import frame_stem, labelled_pictures, on_picture, save_pictures
from tracker.formats.shapes import whole_pixels


def write(out: Outgoing) -> None:
    save_pictures(_crops(out))


def _crops(out: Outgoing) -> Iterator[tuple[Path, Picture]]:
    # The id comes first, so that no label can make a reserved name, or the same name as another track.
    folders = {t.id: "{}_{}".format(t.id, re.sub(r"[^\w-]+", "_", t.label)[:40]) for t in out.labels.tracks}
    for frame, picture in labelled_pictures(out):
        for track, annotation in out.frames[frame]:
            if box := on_picture(out, annotation.box):
                left, top, right, bottom = whole_pixels(box, *out.size)
                yield (
                    out.place(f"{folders[track.id]}/{frame_stem(frame)}.jpg"),
                    picture[top:bottom, left:right],
                )
