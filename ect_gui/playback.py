"""Playing by the clock: frames that cannot be shown in time are skipped."""

import time
from bisect import bisect_right

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ect_gui.document import Document

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.speed = 1.0
        self._document = document
        self._started_at = self._started_from = 0.0
        self._timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        document.steered.connect(self.stop)
        document.closing.connect(self.stop)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        document = self._document
        if self.playing:
            self.stop()
        elif document.is_indexed:
            frames = self._frames()
            document.go_to(document.frame if document.frame in frames[:-1] else frames.start)
            self._set_clock()
            self._timer.start()
            self.changed.emit()

    def stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.playing:
            self._set_clock()
        self.changed.emit()

    def seconds(self, frame: int) -> float:
        """A frame's time by the video's own clock, which need not tick evenly."""
        video = self._document.video
        if video is None or frame == 0:
            return 0.0
        stamp = video.timestamp(frame)
        return frame / video.fps if stamp is None else stamp

    def _frames(self) -> range:
        return self._document.range or range(self._document.frame_count)

    def _set_clock(self) -> None:
        self._started_at, self._started_from = time.perf_counter(), self.seconds(self._document.frame)

    def _advance(self) -> None:
        document, last = self._document, self._frames()[-1]
        now = self._started_from + (time.perf_counter() - self._started_at) * self.speed
        document.move_to(max(bisect_right(range(last + 1), now, key=self.seconds) - 1, document.frame))
        if document.frame >= last:
            self.stop()
