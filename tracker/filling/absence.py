"""What to write for the frames on which an object was not seen."""

from typing import NamedTuple

import numpy as np

from tracker.box import Box
from tracker.labels.model import Annotation, Doubt, Source

# Hidden for longer than this many frames, an object may have been anywhere.
BRIEFLY = 100
# Nothing leaves the picture and comes back in so few.
_A_BLINK = 8
_CONFIDENCE = 0.15
# A box within this share of its size from an edge is at that edge.
_MARGIN = 0.1


class Sighting(NamedTuple):
    frame: int
    box: Box


def between_sightings(
    before: Sighting, after: Sighting, extent: tuple[int, int], cut: bool, doubt: Doubt = Doubt.HIDDEN
) -> list[Annotation | None]:
    """For each frame between the two: an interpolated box if the object was briefly hidden, and else none."""
    count = abs(after.frame - before.frame) - 1
    left = (
        count > _A_BLINK
        and _at_an_edge(before.box, extent)
        and (_at_an_edge(after.box, extent) or doubt is Doubt.HIDDEN)
    )
    if cut or left or count > BRIEFLY:
        return [None] * count
    boxes = np.linspace(before.box, after.box, count + 2)[1:-1].tolist()
    occluded = doubt is Doubt.HIDDEN
    return [Annotation(Box(*box), Source.INTERPOLATED, _CONFIDENCE, occluded, doubt=doubt) for box in boxes]


def before_a_loss(annotation: Annotation) -> Annotation:
    """Frames without a box cannot be listed for review, so the box beside them stands for them."""
    return annotation._replace(confidence=min(annotation.confidence, _CONFIDENCE), doubt=Doubt.LOST)


def _at_an_edge(box: Box, extent: tuple[int, int]) -> bool:
    """A box that spans the picture is large rather than leaving."""
    axes = (box.x, box.w, extent[0]), (box.y, box.h, extent[1])
    return any(
        (start < _MARGIN * side) != (start + side > length - _MARGIN * side) and side < length / 2
        for start, side, length in axes
    )
