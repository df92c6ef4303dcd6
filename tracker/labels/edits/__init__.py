"""Every change that a person can make. Each function takes the project first and is one undo step."""

from tracker.labels.edits.attributes import define_attribute, remove_attribute, set_attribute
from tracker.labels.edits.boxes import (
    approve,
    delete_boxes,
    hold,
    interpolate,
    mark_outside,
    set_box,
    set_occluded,
    unset_keyframe,
)
from tracker.labels.edits.tracks import (
    add_track,
    delete_track,
    import_labels,
    merge,
    recolour,
    relabel,
    set_hidden,
    set_locked,
    split,
)

__all__ = [
    "add_track",
    "approve",
    "define_attribute",
    "delete_boxes",
    "delete_track",
    "hold",
    "import_labels",
    "interpolate",
    "mark_outside",
    "merge",
    "recolour",
    "relabel",
    "remove_attribute",
    "set_attribute",
    "set_box",
    "set_hidden",
    "set_locked",
    "set_occluded",
    "split",
    "unset_keyframe",
]
