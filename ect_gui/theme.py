"""The light and dark looks. Colour is kept for tracks, for the main action and for warnings."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from tracker.resources import resource


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str
    base: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    selection: str
    good: str
    warning: str
    danger: str
    canvas: str


DARK = Colours(
    dark=True,
    window="#22252b",
    base="#1a1c21",
    raised="#31353e",
    line="#363a44",
    text="#e3e6eb",
    muted="#939aa7",
    accent="#3d7ff0",
    selection="#28364f",
    good="#43c07e",
    warning="#eeb044",
    danger="#f2625d",
    canvas="#101114",
)
LIGHT = Colours(
    dark=False,
    window="#f2f3f5",
    base="#ffffff",
    raised="#e1e4e9",
    line="#d0d4db",
    text="#1e222a",
    muted="#646c7a",
    accent="#2569dd",
    selection="#dde8fb",
    good="#1b9152",
    warning="#b87700",
    danger="#d43b36",
    canvas="#d9dce1",
)

_in_use: list[Colours] = []


def colours() -> Colours:
    return _in_use[0] if _in_use else DARK


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply(name: str) -> None:
    """Use "light", "dark" or "system", which is dark unless the system asks for light."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    light_system = application.styleHints().colorScheme() == Qt.ColorScheme.Light
    chosen = LIGHT if name == "light" or (name == "system" and light_system) else DARK
    if _in_use == [chosen]:
        return
    if not _in_use:
        application.setStyle("Fusion")
        font = application.font()
        font.setPointSizeF(min(font.pointSizeF(), 13 * 72 / application.primaryScreen().logicalDotsPerInch()))
        application.setFont(font)
    _in_use[:] = [chosen]
    application.setPalette(_palette(chosen))
    style = Template(resource("style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(style.substitute(asdict(chosen), icons=resource("icons").as_posix()))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        ((role.Base, role.ToolTipBase), chosen.base),
        ((role.AlternateBase,), chosen.window),
        (texts, chosen.text),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Link, role.Accent), chosen.accent),
        ((role.HighlightedText,), "#ffffff"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(chosen.muted, 0.6))
    return palette
