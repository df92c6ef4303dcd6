"""What a press on the picture would do, and the drag that follows it."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF

from ect_gui.document import Document
from ect_gui.views.viewport import MOVE, Grip, Viewport, grip_at
from tracker.box import Box

# Pixels of the screen that a press must travel to be a drag. A shaky click must not make a box.
_TO_DRAW, _TO_MOVE, _TO_RESIZE = 8, 4, 1


@dataclass(frozen=True)
class Target:
    """With a box, drag it by the grip. With none, draw one: for the track, or else for a new object."""

    track: int | None = None
    box: Box | None = None
    grip: Grip = MOVE


@dataclass
class Drag:
    target: Target
    frame: int
    # In the picture's pixels, so that the view may zoom meanwhile.
    start: QPointF
    box: Box | None = None

    def move(self, view: Viewport, to: QPointF) -> None:
        least = _TO_DRAW if self.target.box is None else _TO_MOVE if self.target.grip == MOVE else _TO_RESIZE
        if self.box is None and round((view.transform.map(self.start) - to).manhattanLength()) < least:
            return
        end = view.on_picture(to)
        if self.target.box is None:
            self.box = view.drawn(self.start, end)
        else:
            self.box = view.dragged(self.target.box, self.target.grip, end - self.start)

    @property
    def result(self) -> Box | None:
        """Rounded to a hundredth of a pixel, which is finer than any hand."""
        if self.box is None or min(self.box.w, self.box.h) < 1:
            return None
        return Box(*(round(value, 2) for value in self.box))


def shown_boxes(document: Document) -> dict[int, Box]:
    return {key: each.box for key, each in document.boxes.items() if not document.tracks[key].hidden}


def ghost(document: Document) -> Box | None:
    """Where the selected object was last seen, if it has no box here and is not known to be gone."""
    project, track, shown = document.project, document.selected, document.shown
    if project is None or track is None or shown is None or track in document.boxes:
        return None
    if (
        document.tracks[track].hidden
        or document.tracks[track].locked
        or project.is_outside(track, shown.number)
    ):
        return None
    nearest = project.nearest_box(track, shown.number)
    return nearest.box if nearest else None


def boxes_under(document: Document, view: Viewport, point: QPointF) -> list[int]:
    """Smallest first."""
    boxes, at, slack = shown_boxes(document), view.on_picture(point), 3 / view.scale
    x, y = at.x(), at.y()
    under = [
        key
        for key, box in boxes.items()
        if box.x - slack <= x <= box.x + box.w + slack and box.y - slack <= y <= box.y + box.h + slack
    ]
    return sorted(under, key=lambda key: boxes[key].w * boxes[key].h)


def target_at(document: Document, view: Viewport, point: QPointF) -> Target:
    """The selected object comes first, so that it can be corrected in a crowd."""
    boxes, last_seen = shown_boxes(document), ghost(document)
    selected = [] if document.selected is None else [document.selected]
    if last_seen is not None:
        boxes[selected[0]] = last_seen
    for key in (*selected, *boxes_under(document, view, point)):
        if (
            key in boxes
            and not document.tracks[key].locked
            and (grip := grip_at(view.on_canvas(boxes[key]), point))
        ):
            return Target(key, boxes[key], grip)
    return Target(None if last_seen is None else document.selected)
