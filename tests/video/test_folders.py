"""Folders of images."""

import struct

import cv2
import numpy as np
import pytest

from tests.video.clips import number_on, numbered
from tracker import UserError, open_video


def encoded(picture, suffix):
    return cv2.imencode(suffix.lower(), picture[..., ::-1] if picture.ndim == 3 else picture)[1].tobytes()


def test_images_sort_naturally_and_other_files_are_passed_over(tmp_path):
    folder = tmp_path / "кадры 100%"
    folder.mkdir()
    names = ["f1.png", "f2.JPG", "F03.bmp", "f10.jpeg", "f11.tif"]
    for number, name in enumerate(names):
        (folder / name).write_bytes(encoded(numbered(number), (folder / name).suffix))
    for name in ("._f1.png", ".hidden.png", "Thumbs.db", "notes.txt"):
        (folder / name).write_bytes(encoded(numbered(99), ".png"))
    (folder / "f0.png").mkdir()
    with open_video(folder) as video:
        assert [number_on(picture) for picture in video] == [0, 1, 2, 3, 4]
        assert [number_on(picture) for picture in video.read(range(4, -1, -2))] == [4, 2, 0]
        assert [video.frame_name(n) for n in range(5)] == names
        assert np.array_equal(video[0], numbered(0))
        assert video.timestamp(1) is None


def test_exif_orientation_is_honoured(tmp_path):
    turn_clockwise = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    jpeg = encoded(np.rot90(numbered(37)), ".jpg")
    segment = b"\xff\xe1" + struct.pack(">H", len(turn_clockwise) + 2) + turn_clockwise
    (tmp_path / "1.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])
    with open_video(tmp_path) as video:
        assert (video.width, video.height, number_on(video[0])) == (128, 96, 37)


def test_grey_16_bit_images_become_rgb(tmp_path):
    (tmp_path / "1.png").write_bytes(encoded(numbered(5)[..., 0].astype(np.uint16) * 257, ".png"))
    with open_video(tmp_path / "1.png") as video:
        assert np.array_equal(video[0], numbered(5)[..., [0, 0, 0]])


def test_a_broken_image_keeps_its_number_and_another_size_keeps_its_pixels(tmp_path):
    (tmp_path / "0.png").write_bytes(encoded(numbered(0), ".png"))
    (tmp_path / "1.png").write_bytes(b"")
    (tmp_path / "2.png").write_bytes(encoded(numbered(2, 160, 64), ".png"))
    with open_video(tmp_path) as video:
        pictures = list(video)
        assert [video.is_damaged(n) for n in range(3)] == [False, True, False]
        assert np.array_equal(pictures[2][:64], numbered(2, 160, 64)[:, :128])
        assert "2.png is not 128x96" in video.notices[0]


def test_a_folder_without_images_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no images"):
        open_video(tmp_path)
