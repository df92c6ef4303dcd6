"""A textured square that moves over a plain ground, and where it is."""

import cv2
import numpy as np

from tracker import Box
from tracker.video.writing import write_video

FRAMES = 30


def true_box(frame):
    return Box(20 + 2 * frame, 30 + frame, 32, 32)


def picture_with(box):
    picture = np.full((120, 160, 3), 110, np.uint8)
    x, y, w, h = map(int, box)
    texture = np.random.default_rng(0).integers(0, 255, (6, 6, 3), np.uint8)
    picture[y : y + h, x : x + w] = cv2.resize(texture, (w, h))
    return picture


def write_clip(path, gone=()):
    pictures = (picture_with(true_box(n)) * (n not in gone) for n in range(FRAMES))
    write_video(path, pictures, 25)
    return path
