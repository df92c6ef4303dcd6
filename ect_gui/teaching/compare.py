"""Several trackers or settings from the same box, on the same picture. The labels are never touched."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ect_gui.panels.drawing import named, note
from ect_gui.teaching.rivals import paint_rivals
from ect_gui.teaching.scores import ScorePlots
from ect_gui.views import dialogs
from tracker.box import Box
from tracker.errors import UserError
from tracker.evaluation.metrics import auc
from tracker.labels.model import Labels
from tracker.lessons.choices import short_name
from tracker.lessons.comparison import Trace, compare, truth_among, truth_of_scene
from tracker.lessons.figures import series_colour
from tracker.progress import Progress
from tracker.registry import TRACKERS, TrackerChoice

if TYPE_CHECKING:
    from ect_gui.window import Window

_HOW = "Add trackers, go to a frame where the selected object has a box, and press Run."


@dataclass
class Entry:
    choice: TrackerChoice
    trace: Trace | None = None


class ComparePanel(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._document = window, window.document
        # These two need no download.
        self.entries = [Entry(TrackerChoice("elda")), Entry(TrackerChoice("ct"))]
        self.list = named(QListWidget(), "Trackers to compare")
        self.list.setMaximumHeight(96)
        self.status, self.plots = note(), ScorePlots()
        add, remove = QPushButton("Add"), QPushButton("Remove")
        self.load, self.run = QPushButton("Load Truth…"), QPushButton("Run")
        menu = QMenu(add)
        menu.addAction("The Current Tracker and Settings", lambda: self.add(self._document.choice))
        menu.addSeparator()
        for name, entry in TRACKERS.items():
            menu.addAction(entry.title, partial(self.add, TrackerChoice(name)))
        add.setMenu(menu)
        remove.clicked.connect(self.remove)
        self.load.clicked.connect(lambda: window.spawn(self.load_truth()))
        self.run.clicked.connect(lambda: window.spawn(self.run_all()))

        buttons, column = QHBoxLayout(), QVBoxLayout(self)
        for button in (add, remove, self.load, self.run):
            buttons.addWidget(button)
        buttons.insertStretch(2)
        column.addLayout(buttons)
        column.addWidget(self.list)
        column.addWidget(self.status)
        column.addWidget(self.plots, 1)
        column.addStretch()
        self._document.opened.connect(self._forget)
        self._document.frame_changed.connect(self._mark)
        window.canvas.add_overlay(self.paint_overlay)
        self._forget()

    def sizeHint(self) -> QSize:
        return QSize(520, 380)

    def _forget(self) -> None:
        self._labels: Labels | None = None
        self.truth: Mapping[int, Box] = {}
        self.entries = [Entry(entry.choice) for entry in self.entries]
        self._refresh()

    def add(self, choice: TrackerChoice) -> None:
        if short_name(choice) in [short_name(entry.choice) for entry in self.entries]:
            self._window.tell(f"{short_name(choice)} is already in the list.")
        else:
            self.entries.append(Entry(choice))
            self._refresh()

    def remove(self) -> None:
        if self.entries:
            del self.entries[self.list.currentRow()]
            self._refresh()

    async def load_truth(self) -> None:
        from tracker.formats import read_labels

        source = self._document.video
        path = source and await dialogs.choose_file(self._window, "Load Ground Truth", source.path.parent)
        if not source or not path:
            return

        def work(progress: Progress) -> Labels:
            with source.reopen() as video:
                return read_labels(path, video=video, progress=progress).labels

        labels = await self._window.run_task("Reading the ground truth", work)
        if source is self._document.video:
            if trace := next((entry.trace for entry in self.entries if entry.trace), None):
                self.truth = truth_among(labels, trace.frames[0], Box(*trace.boxes[0]))
            self._labels = labels
            self._refresh()

    async def run_all(self) -> None:
        """From the current frame to the end of the selected range, or of the video."""
        from tracker.scenes import SCENES, scene_of

        document, entries = self._document, list(self.entries)
        source, start, annotation = document.video, document.frame, document.annotation
        if source is None or annotation is None:
            raise UserError("To compare trackers, go to a frame where the selected object has a box.")
        stop = document.range.stop if document.range and start in document.range else None
        own = {"device": document.choice.device, "weights": document.choice.weights}
        choices = [replace(entry.choice, **own) for entry in entries]  # type: ignore[arg-type]
        truth = truth_among(self._labels, start, annotation.box) if self._labels else {}

        def work(progress: Progress) -> tuple[list[Trace], Mapping[int, Box]]:
            scene = scene_of(source.path)
            with source.reopen() as video:
                frames = range(start, stop or len(video))
                traces = compare(video.read(frames), frames, annotation.box, choices, progress)
            return traces, truth or (truth_of_scene(SCENES[scene]) if scene else {})

        self.run.setEnabled(False)
        try:
            traces, found_truth = await self._window.tracking.compute("Comparing trackers", work)
        finally:
            self.run.setEnabled(True)
        if source is document.video:
            self.truth = found_truth
            for entry, trace in zip(entries, traces, strict=True):
                entry.trace = trace
            self._refresh()

    def _traces(self) -> list[tuple[Trace, str]]:
        return [(entry.trace, _colour(row)) for row, entry in enumerate(self.entries) if entry.trace]

    def _refresh(self) -> None:
        self.list.clear()
        for row, entry in enumerate(self.entries):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(_colour(row)))
            overlap = entry.trace.against(self.truth)[1].tolist() if entry.trace else None
            score = f"    AUC {auc(overlap):.3f}" if overlap else ""
            self.list.addItem(QListWidgetItem(swatch, short_name(entry.choice) + score))
        self.run.setEnabled(bool(self.entries))
        if traces := self._traces():
            frames = traces[0][0].frames
            truth = "The dotted box is the truth." if self.truth else "Load ground truth to score them."
            self.status.setText(f"Play or scrub frames {frames[0]} to {frames[-1]} to see the boxes. {truth}")
        else:
            self.status.setText(_HOW + (" Ground truth is loaded." if self._labels else ""))
        self.plots.setVisible(bool(traces and self.truth))
        self.plots.draw(traces, self.truth)
        self._mark(self._document.frame)
        self._window.canvas.update()

    def _mark(self, frame: int) -> None:
        if self.isVisible():
            self.plots.mark(frame)

    def paint_overlay(self, painter: QPainter) -> None:
        if (shown := self._document.shown) and self.isVisible():
            paint_rivals(painter, shown.number, self._traces(), self.truth)


def _colour(row: int) -> str:
    """The first colour is left out: it is too like that of the first object's own box."""
    return series_colour(row + 1)
