"""The confidence map, in a panel and over the picture."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from ect_gui.panels.drawing import Plots, as_image, narrow_combo
from ect_gui.panels.view import Links, View
from tracker.lessons.figures import HEAT, heat, levels_of, named_maps
from tracker.lessons.history import Trend
from tracker.snapshot import Part, Snapshot


class ConfidenceView(View):
    title, parts, field = "Confidence map", Part.MAPS, "maps"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.source = narrow_combo("Whose scores to show")
        self.source.activated.connect(self.choose_again)
        self.overlay = QCheckBox("Overlay")
        self.overlay.setChecked(True)
        self.overlay.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.overlay.setToolTip("Show the map on the picture")
        self.overlay.toggled.connect(self.choose_again)
        self.header.addWidget(self.source, 1)
        self.header.addWidget(self.overlay)

        plots = Plots()
        self._plot = plots.add("x (px)", "y (px)")
        self._plot.invertY()
        self.image = pg.ImageItem(axisOrder="row-major")
        self._result = pg.ScatterPlotItem(symbol="+", size=11, pen=None, brush="#00c2ff")
        self._plot.addItem(self.image)
        self._plot.addItem(self._result)
        self._bar = pg.ColorBarItem(
            colorMap=pg.ColorMap(None, HEAT), interactive=False, width=9, colorMapMenu=False
        )
        self._plot.layout.addItem(self._bar, 2, 5)
        self._plot.layout.setColumnFixedWidth(4, 6)
        self._bar.getAxis("left").hide()
        plots.name_axis(self._bar.axis, "score")
        self._bar.axis.setWidth(None)
        self.body.addWidget(plots, 1)

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.maps
        named = dict(named_maps(snapshot.maps))
        self._offer(list(named))
        scores = named[self.source.currentText()]
        region = QRectF(*snapshot.maps.region)
        self.image.setImage(heat(scores), autoLevels=False, rect=region)
        self._result.setData(pos=[snapshot.box.centre])
        self._plot.setRange(region, padding=0)
        self._bar.setLevels(levels_of(scores))

    def _offer(self, names: list[str]) -> None:
        """Detectors come and go: the chosen one stays chosen for as long as it is in the ensemble."""
        chosen = self.source.currentText()
        if names != [self.source.itemText(row) for row in range(self.source.count())] and (
            chosen not in names or not self.source.view().isVisible()
        ):
            self.source.clear()
            self.source.addItems(names)
            self.source.setCurrentText(chosen)

    def paint_overlay(self, painter: QPainter, snapshot: Snapshot) -> None:
        assert snapshot.maps
        scores = dict(named_maps(snapshot.maps)).get(self.source.currentText())
        if scores is None or not self.overlay.isChecked():
            return
        cells, (low, high) = heat(scores), levels_of(scores)
        # Low scores only dim the picture, which must stay clear enough to judge the box by.
        cells[..., 3] = np.nan_to_num(70 + 170 * ((scores - low) / (high - low)) ** 2)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(*snapshot.maps.region), as_image(cells))
