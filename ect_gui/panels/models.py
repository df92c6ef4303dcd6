"""The exemplar detectors in use, and the candidates that Algorithm 2 rejected."""

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from ect_gui import theme
from ect_gui.panels.drawing import draw_fitted, narrow_combo
from ect_gui.panels.tiles import Tiles
from ect_gui.panels.view import Links, View
from tracker.lessons.history import Trend
from tracker.snapshot import Model, Models, Part, Rejection, Snapshot

_THUMBNAIL = 46
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class ModelsView(View):
    title, parts, field = "Models", Part.MODELS, "models"

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        self.which = narrow_combo("Which models to show", ["In use", "Rejected"])
        self.which.activated.connect(self.redraw)
        self.header.addWidget(self.which, 1)
        self.tiles = Tiles(QSize(132, _THUMBNAIL + 9), self._paint)
        self.tiles.setToolTip(
            "Click a model to go to its frame. The bar is its weight, against the heaviest of its kind."
        )
        self.tiles.clicked.connect(self._go)
        self.body.addWidget(self.tiles, 1)
        self._models = Models((), ())
        self.entries: list[Model | Rejection] = []

    def draw(self, snapshot: Snapshot, trend: Trend | None) -> None:
        assert snapshot.models
        self._models = models = snapshot.models
        by_age = models.threshold is None
        short_term = (
            f"the {len(models.short_term)} heaviest"
            if by_age and models.short_term
            else len(models.short_term)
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
            self.entries = [*models.long_term, *sorted(models.short_term, key=lambda model: model.frame)]
        else:
            self.entries = [*sorted(models.rejected, key=lambda each: (each.like_frame, each.model.frame))]
        self.tiles.set_count(len(self.entries))

    def _go(self, index: QModelIndex) -> None:
        entry = self.entries[index.row()]
        self.links.frame_chosen.emit(entry.frame if isinstance(entry, Model) else entry.model.frame)

    def _paint(self, painter: QPainter, room: QRectF, row: int) -> None:
        entry = self.entries[row]
        model = entry if isinstance(entry, Model) else entry.model
        draw_fitted(painter, QRectF(room.x(), room.y(), _THUMBNAIL, _THUMBNAIL), model.thumbnail)
        words = room.adjusted(_THUMBNAIL + 4, -2, 0, -3)
        if isinstance(entry, Rejection):
            painter.drawText(
                words, _LEFT, f"Frame {model.frame}\ntoo like {entry.like_frame}\ndis. {entry.distance:.3f}"
            )
            return
        long_term = row < len(self._models.long_term)
        name = "Drawn" if long_term else "Frame"
        painter.drawText(
            words, _LEFT, f"{name} {model.frame}\nweight {model.weight:.3f}\nscore {model.score:.2f}"
        )
        heaviest = max(
            each.weight for each in (self._models.long_term if long_term else self._models.short_term)
        )
        bar = QRectF(words.x(), room.bottom() - 3, words.width() * model.weight / max(heaviest, 1e-9), 3)
        painter.fillRect(bar, QColor(theme.colours().good if long_term else theme.colours().accent))
