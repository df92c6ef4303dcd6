"""Line icons in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from ect_gui import theme
from tracker.resources import resource


def icon(name: str, colour: str | None = None) -> QIcon:
    return _tinted(name, colour or theme.colours().text, theme.colours().muted)


def application_icon() -> QIcon:
    return QIcon(str(resource("icons/ect-labeller.svg")))


@cache
def _tinted(name: str, colour: str, disabled: str) -> QIcon:
    drawing = resource(f"icons/{name}.svg").read_text(encoding="utf-8")
    result = QIcon()
    for mode, tint, opacity in ((QIcon.Mode.Normal, colour, 1.0), (QIcon.Mode.Disabled, disabled, 0.5)):
        renderer = QSvgRenderer(drawing.replace("currentColor", tint).encode())
        for size in (18, 36, 54):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result
