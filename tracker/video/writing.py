"""Writing pictures as an H.264 MP4."""

import os
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from tracker.box import Picture
from tracker.errors import UserError

_BT709 = 1


def write_video(
    path: str | os.PathLike[str], pictures: Iterable[Picture], fps: float, pixel_aspect: float = 1.0
) -> None:
    """The file appears whole or not at all. An odd size gains one repeated row or column."""
    path = Path(path)
    pictures = iter(pictures)
    if (first := next(pictures, None)) is None:
        raise UserError(f"There are no frames to write to {path}.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".ect-") as scratch:
            draft = Path(scratch, "video.mp4").absolute()
            _encode(draft, map(_even, chain([first], pictures)), _even(first).shape, fps, pixel_aspect)
            draft.replace(path)
    except (OSError, av.FFmpegError) as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error


def _even(picture: Picture) -> Picture:
    """Most players need 4:2:0, which halves the size for the colour planes."""
    rows, columns = picture.shape[0] % 2, picture.shape[1] % 2
    return np.pad(picture, ((0, rows), (0, columns), (0, 0)), "edge") if rows or columns else picture


def _encode(
    path: Path, pictures: Iterable[Picture], shape: tuple[int, ...], fps: float, aspect: float
) -> None:
    with av.open(f"file:{path}", "w", "mp4", container_options={"movflags": "+faststart"}) as container:
        rate = Fraction(fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
        codec = stream.codec_context
        codec.height, codec.width = shape[:2]
        codec.pix_fmt = "yuv420p"
        codec.thread_type = "AUTO"
        codec.sample_aspect_ratio = Fraction(aspect).limit_denominator(1000)
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        reformatter = VideoReformatter()
        for picture in pictures:
            frame = reformatter.reformat(
                av.VideoFrame.from_ndarray(picture, "rgb24"),
                codec.width,
                codec.height,
                "yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
