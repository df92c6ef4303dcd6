"""The part of the export dialog that says which boxes to keep."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLabel, QSpinBox, QWidget

from ect_gui.document import Document
from tracker.formats import Format, Selection

_ALL_FRAMES, _RANGE = range(2)


class SelectionForm(QWidget):
    """It always starts at everything: a choice left over from last time would silently drop boxes."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._selected = document.selected
        self._forced = False
        self.objects = QComboBox()
        self.objects.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.objects.addItem("All objects", None)
        for track in document.tracks.values():
            self.objects.addItem(f"Only {track.name}", track.id)

        frames = document.range or range(document.frame_count)
        self.frames = QComboBox()
        self.frames.addItems(["All frames", "A range"])
        self.first = QSpinBox(maximum=document.frame_count - 1, value=frames[0])
        self.last = QSpinBox(maximum=document.frame_count - 1, value=frames[-1])
        self.every = QSpinBox(minimum=1, maximum=max(document.frame_count, 2))
        self.approved = QCheckBox("Only approved and drawn boxes")
        self.frames.currentIndexChanged.connect(self._enable_range)
        self._enable_range(_ALL_FRAMES)

        span = QHBoxLayout()
        for widget, stretch in ((self.frames, 1), (self.first, 1), (QLabel("to"), 0), (self.last, 1)):
            span.addWidget(widget, stretch)
        thinning = QHBoxLayout()
        thinning.addWidget(QLabel("one frame in"))
        thinning.addWidget(self.every)
        thinning.addStretch()
        self.every.setMinimumWidth(80)
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(10)
        self.rows.addRow("Objects", self.objects)
        self.rows.addRow("Frames", span)
        self.rows.addRow("Keep", thinning)
        self.rows.addRow("", self.approved)

    def _enable_range(self, choice: int) -> None:
        self.first.setEnabled(choice == _RANGE)
        self.last.setEnabled(choice == _RANGE)

    def fit(self, format: Format) -> None:
        """Choose one object for a format that holds no more, and undo that on leaving it."""
        if format.one_track and self.objects.currentData() is None:
            self.objects.setCurrentIndex(max(1, self.objects.findData(self._selected)))
            self._forced = True
        elif self._forced and not format.one_track:
            self.objects.setCurrentIndex(0)
            self._forced = False

    def selection(self) -> Selection:
        track, ranged = self.objects.currentData(), self.frames.currentIndex() == _RANGE
        return Selection(
            first=self.first.value() if ranged else 0,
            last=self.last.value() if ranged else None,
            every=self.every.value(),
            approved_only=self.approved.isChecked(),
            tracks=None if track is None else [track],
        )
