"""From a decoder's frame to an upright RGB picture."""

from threading import local

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from tracker.box import Picture

# FFmpeg's numbers for the colour matrices that it converts. It refuses the rest, which are rare or mistaken.
_KNOWN_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)


class Converter:
    """Gives every frame the first one's size and orientation, as FFmpeg's command does."""

    def __init__(self, first: av.VideoFrame) -> None:
        self._stored_size = first.width, first.height
        matrix = first.side_data.get("DISPLAYMATRIX")
        # A stored point (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), np.int32)[:5]
        self.transposed = abs(int(b)) > abs(int(a))
        mirrored, upside_down = (c < 0, b < 0) if self.transposed else (a < 0, d < 0)
        self._flip = -1 if mirrored and upside_down else 1 if mirrored else 0 if upside_down else None
        self.width, self.height = self._stored_size[::-1] if self.transposed else self._stored_size
        # Setting up a conversion costs more than running it, and one set-up serves one thread.
        self._own = local()

    def __call__(self, frame: av.VideoFrame) -> Picture:
        if not hasattr(self._own, "reformatter"):
            self._own.reformatter = VideoReformatter()
        matrix = None if frame.colorspace in _KNOWN_MATRICES else Colorspace.DEFAULT
        rgb = self._own.reformatter.reformat(frame, *self._stored_size, "rgb24", matrix, threads=1)
        picture = rgb.to_ndarray()
        if self.transposed:
            picture = cv2.transpose(picture)
        if self._flip is not None:
            picture = cv2.flip(picture, self._flip)
        return picture.copy() if rgb is frame else np.ascontiguousarray(picture)
