"""One frame of a run's video: the picture with its box and overlays, and the panels beside it."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from ect_gui import theme
from ect_gui.panels import PANELS
from ect_gui.panels.drawing import as_image
from ect_gui.panels.view import Links, Panel, Showing
from tracker.box import Picture
from tracker.lessons.history import Trend
from tracker.lessons.replay import Moment

WIDTH, HEIGHT = 1280, 720
_SIDE, _FOOT = 400, 220


class Film(QWidget):
    """Laid out as a window, but never on the screen."""

    def __init__(self, parent: QWidget, colour: str, pixel_aspect: float) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(WIDTH, HEIGHT)
        self._colour, self._pixel_aspect, self._trend = colour, pixel_aspect, Trend()
        links, half = Links(self), HEIGHT // 2
        places = {
            "confidence": QRect(WIDTH - _SIDE, 0, _SIDE, half),
            "mixture": QRect(WIDTH - _SIDE, half, _SIDE, half),
            "models": QRect(0, HEIGHT - _FOOT, WIDTH - _SIDE, _FOOT),
        }
        self.panels = [Panel(links, *PANELS[name][1:]) for name in places]
        for panel, place in zip(self.panels, places.values(), strict=True):
            holder, title = QWidget(self, geometry=place), QLabel(panel.windowTitle(), indent=6)
            title.setStyleSheet("font-weight: 600")
            panel.windowTitleChanged.connect(title.setText)
            column = QVBoxLayout(holder)
            column.setContentsMargins(2, 6, 2, 2)
            column.addWidget(title)
            column.addWidget(panel, 1)
        self.show()

    def present(self, moment: Moment) -> None:
        snapshot = moment.snapshot
        if snapshot.mixture:
            self._trend.add(snapshot.frame, snapshot.mixture.weights)
        for panel in self.panels:
            panel.present(Showing(snapshot, self._trend, f"Frame {snapshot.frame}"))

    def shoot(self, moment: Moment) -> Picture:
        """Let the event loop turn between `present` and this, so that the plots are laid out."""
        image = QImage(WIDTH, HEIGHT, QImage.Format.Format_RGB888)
        room = QRectF(0, 0, WIDTH - _SIDE, HEIGHT - _FOOT)
        height, width = moment.picture.shape[:2]
        zoom = min(room.width() / (width * self._pixel_aspect), room.height() / height)
        with QPainter(image) as painter:
            self.render(painter, QPoint())
            painter.fillRect(room, QColor(theme.colours().canvas))
            painter.setClipRect(room)
            painter.translate(room.center())
            painter.scale(zoom * self._pixel_aspect, zoom)
            painter.translate(-width / 2, -height / 2)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(0, 0, as_image(moment.picture))
            for view in filter(None, (panel.view for panel in self.panels)):
                view.paint_overlay(painter, moment.snapshot)
            painter.setPen(QPen(QColor(self._colour), 2 / zoom))
            painter.drawRect(QRectF(*moment.snapshot.box))
        return np.array(image.constBits()).reshape(HEIGHT, WIDTH, 3)
