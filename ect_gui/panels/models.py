"""The exemplar detectors in use, and the candidates that Algorithm 2 rejected."""

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from ect_gui import theme
from ect_gui.panels.drawing import draw_fitted, narrow_combo
from ect_gui.panels.tiles import Tiles
from ect_gui.panels.view import Links, View
from tracker.lessons.history import Trend
from tracker.snapshot import Model, Models, Part, Rejection, Snapshot

_LINE = 12
_KEY = (
    "Each model's frame (◆ if drawn), its weight w in the ensemble and its score s on this result.\n"
    "A rejected one names the model that it was too like, at distance d. Click to go to a model's frame."
)


class ModelsView(View):
    title, parts, field = "Models", Part.MODELS, "models"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.which = narrow_combo("Which models to show", ["In use", "Rejected"])
        self.which.activated.connect(self.redraw)
        self.header.addWidget(self.which, 1)
        self.tiles = Tiles(QSize(57, 82), self._paint)
        self.tiles.setToolTip(_KEY)
        self.tiles.clicked.connect(self._go)
        self.body.addWidget(self.tiles, 1)
        self._models = Models((), ())
        self.entries: list[Model | Rejection] = []

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.models
        self._models = models = snapshot.models
        by_age = models.threshold is None
        short_term = (
            f"top {len(models.short_term)}" if by_age and models.short_term else len(models.short_term)
        )
        self.which.setItemText(0, f"In use: {len(models.long_term)} long-term, {short_term} short-term")
        self.which.setItemText(
            1,
            "Rejected: none"
            if by_age
            else f"Rejected: {len(models.rejected)} nearer than {models.threshold:.2g}",
        )
        # In order of frame, so that tiles keep their places while the tracker runs.
        if self.which.currentIndex() == 0:
            self.entries = [*models.long_term, *sorted(models.short_term, key=lambda model: -model.weight)]
        else:
            self.entries = [*sorted(models.rejected, key=lambda each: (each.like_frame, each.model.frame))]
        self.tiles.set_count(len(self.entries))

    def _go(self, index: QModelIndex) -> None:
        entry = self.entries[index.row()]
        self.links.frame_chosen.emit(entry.frame if isinstance(entry, Model) else entry.model.frame)

    def _paint(self, painter: QPainter, room: QRectF, row: int) -> None:
        entry, colours = self.entries[row], theme.colours()
        model = entry if isinstance(entry, Model) else entry.model
        long_term = isinstance(entry, Model) and row < len(self._models.long_term)
        draw_fitted(painter, room.adjusted(0, 0, 0, -2 * _LINE - 4), model.thumbnail)
        if isinstance(entry, Rejection):
            lines = (("like", str(entry.like_frame)), ("d", f"{entry.distance:.3f}"))
        else:
            lines = (("w", f"{model.weight:.3f}"), ("s", f"{model.score:.2f}"))
            heaviest = max(
                each.weight for each in (self._models.long_term if long_term else self._models.short_term)
            )
            width = room.width() * model.weight / max(heaviest, 1e-9)
            bar = QRectF(room.x(), room.bottom() - 2 * _LINE - 3, width, 2)
            painter.fillRect(bar, QColor(colours.good if long_term else colours.accent))
        for above, (name, value) in zip((2, 1), lines, strict=True):
            line = QRectF(room.x(), room.bottom() - above * _LINE, room.width(), _LINE)
            painter.setPen(QColor(colours.muted))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
            painter.setPen(QColor(colours.text))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, value)
        number = f"{'◆' if long_term else ''}{model.frame}"
        badge = QRectF(room.x(), room.y(), painter.fontMetrics().horizontalAdvance(number) + 4, _LINE)
        painter.fillRect(badge, QColor(0, 0, 0, 170))
        painter.setPen(QColor("white"))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, number)
