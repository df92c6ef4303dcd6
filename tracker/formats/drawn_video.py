"""The video, with the boxes drawn on it."""

from collections.abc import Iterator
from contextlib import closing

import cv2

from tracker.box import Picture
from tracker.formats.outgoing import Outgoing
from tracker.labels.edits.tracks import COLOURS
from tracker.labels.model import Annotation, Track
from tracker.video import Video
from tracker.video.writing import write_video

_FONT = cv2.FONT_HERSHEY_SIMPLEX


def write(out: Outgoing) -> None:
    video = out.video
    assert video is not None
    write_video(out.file, _pictures(out, video), video.fps / out.selection.every, video.pixel_aspect)


def _pictures(out: Outgoing, video: Video) -> Iterator[Picture]:
    frames = out.selection.frames(len(video))
    with closing(video.read(frames)) as pictures:
        for done, (frame, picture) in enumerate(zip(frames, pictures, strict=True)):
            out.progress(done, len(frames))
            if frame in out.frames:
                picture = picture.copy()
                for track, annotation in out.frames[frame]:
                    _draw(picture, track, annotation)
            yield picture


def _draw(picture: Picture, track: Track, annotation: Annotation) -> None:
    """An occluded box has a thinner line."""
    colour = tuple(bytes.fromhex((track.colour or COLOURS[(track.id - 1) % len(COLOURS)])[1:]))
    scale = max(1.0, min(picture.shape[:2]) / 540)
    x, y, w, h = annotation.box
    left, top, right, bottom = round(x), round(y), round(x + w) - 1, round(y + h) - 1
    cv2.rectangle(
        picture, (left, top), (right, bottom), colour, round(scale * (1 if annotation.occluded else 2))
    )

    name = f"{' '.join(track.label.split())[:40]} {track.id}"
    (width, height), below = cv2.getTextSize(name, _FONT, 0.5 * scale, round(scale))
    width, height = width + 6, height + below + 2
    left, top = max(0, min(left - 1, picture.shape[1] - width)), max(0, top - height)
    cv2.rectangle(picture, (left, top), (left + width, top + height), colour, cv2.FILLED)
    cv2.putText(
        picture,
        name,
        (left + 3, top + height - below),
        _FONT,
        0.5 * scale,
        (0, 0, 0),
        round(scale),
        cv2.LINE_AA,
    )
