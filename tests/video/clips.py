"""Clips that show their own frame number, made and read back by the ffmpeg command."""

import shlex
import shutil
import subprocess

import cv2
import numpy as np
import pytest

BITS = 8
WIDTH, HEIGHT = 128, 96


def numbered(number, width=WIDTH, height=HEIGHT):
    """The number in binary along the top, over a texture that moves so that frames predict each other."""
    noise = np.random.default_rng(0).integers(0, 255, (height // 8, width // 8, 3), np.uint8)
    picture = np.roll(cv2.resize(noise, (width, height)), number, axis=1)
    bits = (number >> (np.arange(width) * BITS // width)) & 1
    picture[: height // 4] = 255 * bits[:, None]
    return picture


def number_on(picture):
    height, width = picture.shape[:2]
    bits = picture[height // 8, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)].mean(1) > 127
    return int(bits @ (1 << np.arange(BITS)))


def ffmpeg(*words, given=b""):
    if shutil.which("ffmpeg") is None:
        pytest.skip("the ffmpeg command is not installed")
    command = ["ffmpeg", "-v", "error", "-y", *map(str, words)]
    done = subprocess.run(command, input=given, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def encode(path, options, frames=range(60), size=(WIDTH, HEIGHT)):
    raw = b"".join(numbered(number, *size).tobytes() for number in frames)
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r 25 -i -"
    ffmpeg(*source.split(), *shlex.split(options), "-threads", 1, f"file:{path}", given=raw)
    return path


def shown_by_ffmpeg(path, width=WIDTH, height=HEIGHT):
    raw = ffmpeg("-i", f"file:{path}", "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)
