"""The filmstrip's small pictures: cut on a thread, and kept within a budget of bytes."""

from collections import OrderedDict
from collections.abc import Sequence
from contextlib import closing
from threading import Condition
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Qt, QThread, Signal
from PySide6.QtGui import QImage

from ect_gui.workers.frames import image_of
from tracker.box import Box, Picture
from tracker.video import Video

CACHE_BYTES = 64 << 20
# A cell shows this much more than the box, so that an object which sticks out of it is seen.
_CONTEXT = 1.3
# Decoding through up to this many unwanted frames is taken to be cheaper than starting again.
_NEAR = 30


class Key(NamedTuple):
    frame: int
    box: Box
    # The cell's size, in the screen's own pixels.
    width: int
    height: int


class Crop(NamedTuple):
    image: QImage
    # The part of the picture that it shows, which is less than the cell's at the picture's edge.
    region: QRectF


def region_of(key: Key, pixel_aspect: float) -> QRectF:
    """The part of the picture that a cell stands for. On the screen it has the cell's shape."""
    shape = key.width / key.height / pixel_aspect
    height = _CONTEXT * max(key.box.w / shape, key.box.h, 4)
    return QRectF(*Box.around(*key.box.centre, height * shape, height))


def cut(picture: Picture, key: Key, pixel_aspect: float) -> Crop:
    whole = region_of(key, pixel_aspect)
    part = whole.intersected(QRectF(0, 0, picture.shape[1], picture.shape[0])).toAlignedRect()
    if part.isEmpty():
        return Crop(QImage(), QRectF())
    image = image_of(picture[part.top() : part.bottom() + 1, part.left() : part.right() + 1])
    if whole.height() > key.height:
        width = max(1, round(key.width * part.width() / whole.width()))
        height = max(1, round(key.height * part.height() / whole.height()))
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled(width, height, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
    return Crop(image, QRectF(part))


class Crops(QThread):
    """`get` and `want` are for the window's thread. Each `want` replaces the one before."""

    arrived = Signal()
    failed = Signal(object)
    _cut = Signal(object, object)

    def __init__(self, video: Video, parent: QObject) -> None:
        super().__init__(parent)
        self.bytes = 0
        self._video = video.reopen()
        self._cache: OrderedDict[Key, Crop] = OrderedDict()
        self._wanted: dict[int, Key] = {}
        # Taken by the thread and not yet in the cache: asking again would send the decoder back for them.
        self._underway: set[Key] = set()
        self._changed = Condition()
        self._cut.connect(self._keep)

    def get(self, key: Key) -> Crop | None:
        if key in self._cache:
            self._cache.move_to_end(key)
        return self._cache.get(key)

    def want(self, keys: Sequence[Key]) -> None:
        with self._changed:
            self._wanted = {k.frame: k for k in keys if k not in self._cache and k not in self._underway}
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self.requestInterruption()
            self._wanted = {}
            self._changed.notify()
        self.wait()
        self._video.close()

    def run(self) -> None:
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._wanted or self.isInterruptionRequested())
                    if self.isInterruptionRequested():
                        return
                    frames = range(min(self._wanted), max(self._wanted) + 1)
                self._serve(frames)
        except Exception as error:
            self.failed.emit(error)

    def _serve(self, frames: range) -> None:
        with closing(self._video.read(frames)) as pictures:
            for frame, picture in zip(frames, pictures, strict=True):
                with self._changed:
                    if key := self._wanted.pop(frame, None):
                        self._underway.add(key)
                    goes_on = any(frame + ahead in self._wanted for ahead in range(1, _NEAR))
                if key:
                    self._cut.emit(key, cut(picture, key, self._video.pixel_aspect))
                if not goes_on:
                    return

    def _keep(self, key: Key, crop: Crop) -> None:
        with self._changed:
            self._underway.discard(key)
        self._cache[key] = crop
        self.bytes += _size(crop)
        while self.bytes > CACHE_BYTES:
            self.bytes -= _size(self._cache.popitem(last=False)[1])
        self.arrived.emit()


def _size(crop: Crop) -> int:
    return crop.image.sizeInBytes() + 500
