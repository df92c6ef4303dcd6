"""What is open, and where the user is in it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ect_gui.workers.frames import Frame, FrameLoader
from tracker.box import Box
from tracker.errors import UserError
from tracker.labels import Project, edits
from tracker.labels.history import Change
from tracker.labels.model import Annotation
from tracker.labels.reader import TrackInfo
from tracker.labels.storage import StorageError
from tracker.registry import TrackerChoice

if TYPE_CHECKING:
    from tracker.video import Video

Result = TypeVar("Result")
Frames = range


class Document(QObject):
    opened = Signal()
    closing = Signal()
    indexed = Signal()
    frame_changed = Signal(int)
    shown_changed = Signal()
    # The user took over from playback or from a live run.
    steered = Signal()
    selection_changed = Signal()
    range_changed = Signal()
    choice_changed = Signal()
    labels_changed = Signal(object)
    # A person set a box: its track and frame.
    corrected = Signal(int, int)
    told = Signal(str)
    failed = Signal(object)
    # A `StorageError`, and a function that tries the same change again.
    storage_failed = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.video: Video | None = None
        self.project: Project | None = None
        self.choice = TrackerChoice()
        # The label of the next new object: the last that was typed, or None for the newest object's.
        self.next_label: str | None = None
        self._loader: FrameLoader | None = None
        self._requests = 0
        self._index_watch = QTimer(self, interval=25)
        self._index_watch.timeout.connect(self._check_index)
        self._reset()

    def _reset(self) -> None:
        self.frame = 0
        self.frame_count = 1
        self.is_indexed = False
        self.shown: Frame | None = None
        self.selected: int | None = None
        self.range: Frames | None = None
        # The track that the next selected one is about to be merged into.
        self.merging: int | None = None
        self._boxes: tuple[int, dict[int, Annotation]] | None = None
        self._outdated_requests = self._requests

    def open(self, video: "Video", project: Project) -> None:
        self.close()
        self.video, self.project = video, project
        project.on_change = self.announce
        self.selected = next(iter(project.tracks), None)
        self._loader = FrameLoader(video, self)
        self._loader.loaded.connect(self._loaded)
        self._loader.failed.connect(self.failed)
        self._loader.start()
        self._request()
        self.opened.emit()
        self.selection_changed.emit()
        self._index_watch.start()

    def close(self) -> None:
        if self.video is None or self.project is None or self._loader is None:
            return
        self.closing.emit()
        self._index_watch.stop()
        self._loader.stop()
        self._loader.deleteLater()
        self.project.close()
        self.video.close()
        self.video = self.project = self._loader = self.next_label = None
        self._reset()
        self.opened.emit()

    @property
    def tracks(self) -> dict[int, TrackInfo]:
        return self.project.tracks if self.project else {}

    @property
    def boxes(self) -> dict[int, Annotation]:
        """Each track's box on the picture that is shown, which may lag behind `frame`."""
        if self.project is None or self.shown is None:
            return {}
        if self._boxes is None or self._boxes[0] != self.shown.number:
            boxes = self.project.boxes_on(self.shown.number)
            self._boxes = self.shown.number, {key: box for key, box in boxes.items() if key in self.tracks}
        return self._boxes[1]

    @property
    def annotation(self) -> Annotation | None:
        """The selected track's box on the current frame."""
        if self.project is None or self.selected is None:
            return None
        return self.project.box(self.selected, self.frame)

    @property
    def frames(self) -> Frames:
        """What a command acts on: the selected range, or else the current frame."""
        return self.range or range(self.frame, self.frame + 1)

    def go_to(self, frame: int) -> None:
        self.steered.emit()
        self.move_to(frame)

    def move_to(self, frame: int) -> None:
        """Like `go_to`, for moves that the user did not make."""
        frame = min(max(frame, 0), self.frame_count - 1)
        if frame != self.frame:
            self.frame = frame
            self._request()
            self.frame_changed.emit(frame)

    def present(self, frame: Frame) -> None:
        """Move to a frame that was decoded elsewhere."""
        self._outdated_requests = self._requests
        self.frame, self.shown = frame.number, frame
        self.frame_changed.emit(frame.number)
        self.shown_changed.emit()

    def select(self, track: int | None) -> None:
        track = track if track in self.tracks else None
        if track != self.selected:
            self.selected = track
            self.selection_changed.emit()

    def select_range(self, frames: Frames | None) -> None:
        self.range = frames or None
        self.range_changed.emit()

    def start_merging(self, track: int | None) -> None:
        self.merging = track
        self.selection_changed.emit()

    def set_choice(self, choice: TrackerChoice) -> None:
        self.choice = choice
        self.choice_changed.emit()

    def edit(self, change: Callable[..., Result], *arguments: Any, **options: Any) -> Result | None:
        """Call `change(project, ...)`. If it is refused the user is told, and the result is None."""
        if self.project is None:
            return None
        try:
            return change(self.project, *arguments, **options)
        except StorageError as error:
            self.storage_failed.emit(error, partial(self.edit, change, *arguments, **options))
        except UserError as error:
            self.told.emit(str(error))
        return None

    def add_object(self, frame: int, box: Box) -> None:
        self.select(self.edit(edits.add_track, frame, box, self.next_label))

    def correct(self, track: int, frame: int, box: Box) -> None:
        def set_box(project: Project) -> None:
            edits.set_box(project, track, frame, box)
            self.corrected.emit(track, frame)

        self.edit(set_box)

    def announce(self, change: Change) -> None:
        if self._boxes and (change.tracks or any(self._boxes[0] in each for each in change.boxes.values())):
            self._boxes = None
        if self.merging not in self.tracks:
            self.merging = None
        if self.selected not in self.tracks:
            self.select(None)
        self.labels_changed.emit(change)

    def _request(self) -> None:
        if self._loader is not None:
            self._requests += 1
            self._loader.request(self._requests, self.frame)

    def _loaded(self, request: int, frame: Frame) -> None:
        if request > self._outdated_requests:
            self.shown = frame
            self.shown_changed.emit()

    def _check_index(self) -> None:
        if self.video is None or not self.video.indexed:
            return
        self._index_watch.stop()
        try:
            self.frame_count = len(self.video)
        except UserError as error:
            self.close()
            self.failed.emit(error)
            return
        self.is_indexed = True
        self.indexed.emit()
