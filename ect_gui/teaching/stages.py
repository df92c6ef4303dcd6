"""One frame in stages: a picture, a sentence and the paper's equation for each."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLabel, QListWidget, QPushButton, QVBoxLayout

from ect_gui import theme
from ect_gui.panels.drawing import Figures, as_image, named, note
from ect_gui.panels.view import Links, View
from tracker.lessons.history import Trend
from tracker.lessons.stages import stages_of
from tracker.snapshot import Part, Snapshot

_EQUATION_DPI = 130


class StagesView(View):
    title, parts, field = "Stages", Part.ALL, "stages"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.stages = named(QListWidget(), "The stages of this frame")
        self.stages.setFixedWidth(150)
        self.stages.currentRowChanged.connect(self.redraw)
        self.header.addStretch()
        for text, way in (("Back", -1), ("Next", 1)):
            button = QPushButton(text)
            button.clicked.connect(lambda _=False, way=way: self.step(way))
            self.header.addWidget(button)
        self.figures, self.sentence, self.equation, self.source = Figures(), note(), QLabel(), note()
        self.equation.setMinimumSize(1, 58)
        self.source.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        for label in (self.equation, self.source):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        page = QVBoxLayout()
        page.addWidget(self.figures, 1)
        for label in (self.sentence, self.equation, self.source):
            page.addWidget(label)
        row = QHBoxLayout()
        row.setSpacing(10)
        row.addWidget(self.stages)
        row.addLayout(page, 1)
        self.body.addLayout(row, 1)

    def step(self, way: int) -> None:
        """After the last stage of a frame comes the first of the next."""
        frames, row = divmod(self.stages.currentRow() + way, self.stages.count())
        self.stages.setCurrentRow(row)
        if frames:
            self.links.frame_chosen.emit(self._frame_number + frames)

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.stages
        self._frame_number, stages = snapshot.frame, stages_of(snapshot)
        if len(stages) != self.stages.count():
            self.stages.blockSignals(True)
            self.stages.clear()
            self.stages.addItems([f"{number}. {stage.title}" for number, stage in enumerate(stages, 1)])
            self.stages.setCurrentRow(0)
            self.stages.blockSignals(False)
        stage = stages[self.stages.currentRow()]
        sentence, figures = stage.tell(snapshot, snapshot.stages)
        self.figures.set_figures(figures)
        self.sentence.setText(sentence)
        self.source.setText(stage.source)
        self.equation.setPixmap(self._typeset(stage.equation))

    def _typeset(self, tex: str) -> QPixmap:
        ink = _ink(tex, round(_EQUATION_DPI * self.devicePixelRatioF()))
        colour = np.array(QColor(theme.colours().text).getRgb()[:3], np.uint8)  # type: ignore[index]
        pixmap = QPixmap(as_image(np.dstack([np.broadcast_to(colour, (*ink.shape, 3)), ink])))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        return pixmap


@cache
def _ink(tex: str, dpi: int) -> NDArray[np.uint8]:
    from matplotlib.mathtext import MathTextParser

    return np.array(MathTextParser("agg").parse(f"${tex}$", dpi).image)
