"""Decoding the frame to show, off the window's thread."""

from threading import Condition
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QThread, Signal
from PySide6.QtGui import QImage

from tracker.box import Picture
from tracker.threads import IS_SMALL_CPU

if TYPE_CHECKING:
    from tracker.video import Video

# While a run is followed. Painting more often would take the time from the tracker.
SECONDS_BETWEEN_PICTURES = 1 / (10 if IS_SMALL_CPU else 15)


class Frame(NamedTuple):
    number: int
    picture: Picture
    # The same picture in the form that paints fastest.
    image: QImage

    @classmethod
    def of(cls, number: int, picture: Picture) -> "Frame":
        return cls(number, picture, image_of(picture))


def image_of(picture: Picture) -> QImage:
    packed = np.ascontiguousarray(picture)
    height, width = packed.shape[:2]
    view = QImage(packed.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return view.convertToFormat(QImage.Format.Format_RGB32)


class FrameLoader(QThread):
    """Takes numbered requests. Of those that come while it is busy, only the latest is served."""

    loaded = Signal(int, object)
    failed = Signal(object)

    def __init__(self, video: "Video", parent: QObject) -> None:
        super().__init__(parent)
        self._video = video.reopen()
        self._wanted: tuple[int, int] | None = None
        self._changed = Condition()

    def request(self, number: int, frame: int) -> None:
        with self._changed:
            self._wanted = number, frame
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self.requestInterruption()
            self._changed.notify()
        self.wait()
        self._video.close()

    def run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self.isInterruptionRequested())
                wanted, self._wanted = self._wanted, None
            if wanted is None or self.isInterruptionRequested():
                return
            number, frame = wanted
            try:
                self.loaded.emit(number, Frame.of(frame, self._video[frame]))
            except Exception as error:
                self.failed.emit(error)
