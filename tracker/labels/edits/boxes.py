"""Edits to the boxes of one track."""

from itertools import pairwise

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels.edits import rows
from tracker.labels.model import Annotation, Doubt, Source
from tracker.labels.project import Project
from tracker.labels.schema import ALL_FRAMES, INTERPOLATED, MANUAL


def set_box(project: Project, track: int, frame: int, box: Box) -> None:
    """Make a keyframe. Interpolated boxes on both sides follow it."""
    rows.unlocked(project, track)
    with project.editing("Set Box"):
        _set_keyframe(project, track, frame, rows.keyframe_box(frame, box))


def _set_keyframe(project: Project, track: int, frame: int, box: Box) -> None:
    old, near, span = project.box(track, frame), project.nearest_box(track, frame), project.span(track)
    occluded = old is not None and old.occluded and old.doubt is not Doubt.HIDDEN
    attributes = near.attributes if near else None
    rows.delete(project, track, range(frame, frame + 1))
    rows.insert(project, track, [(frame, Annotation(box, occluded=occluded, attributes=attributes))])
    for way in (-1, 1):
        mark = project.next_mark(track, frame, way)
        if mark is not None and (line := rows.line(project, track, *sorted((frame, mark)))):
            # A track that is drawn onward by hand is joined up; a gap within a track is left as a gap.
            if frame not in span and mark == (span.start if way > 0 else span.stop - 1):
                rows.draw_line(project, line, range(min(frame, mark) + 1, max(frame, mark)))
            else:
                rows.bend_line(project, line)
        elif way > 0 and old is not None:
            rows.bend_line(project, rows.still(track, frame, mark or ALL_FRAMES.stop, box), only=old.box)


def unset_keyframe(project: Project, track: int, frame: int) -> None:
    """Leave a keyframe's box to interpolation and to trackers."""
    rows.unlocked(project, track)
    with project.editing("Remove Keyframe"):
        project.db.execute(
            f"UPDATE boxes SET source = {INTERPOLATED}, approved = 0, confidence = ?, doubt = ?"
            f" WHERE track = ? AND frame = ? AND source = {MANUAL}",
            (rows.INTERPOLATED_CONFIDENCE, Doubt.UNTRACKED.value, track, frame),
        )
        before, after = project.next_mark(track, frame, -1), project.next_mark(track, frame, 1)
        beside = project.boxes(track, range(frame - 1, frame + 2)).values()
        if before is None or after is None or any(each.source is Source.TRACKED for each in beside):
            return
        if line := rows.line(project, track, before, after):
            rows.bend_line(project, line)


def interpolate(project: Project, track: int, frames: range = ALL_FRAMES) -> None:
    """Put the frames that lie between two keyframes on a straight line, unless they are approved."""
    info = rows.unlocked(project, track)
    marks = sorted([*project.keyframes(track), *project.outside_marks(track)])
    gaps = [(a, b) for a, b in pairwise(marks) if a < frames.stop and b >= frames.start]
    lines = [(a, b, line) for a, b in gaps if (line := rows.line(project, track, a, b))]
    if not lines:
        raise UserError(f"{info.name} needs two keyframes to interpolate between.")
    with project.editing("Interpolate"):
        for a, b, line in lines:
            rows.draw_line(project, line, range(max(a + 1, frames.start), max(a + 1, min(b, frames.stop))))


def hold(project: Project, track: int, frames: range) -> None:
    """Keep the box of the first frame still through the rest, or up to the next keyframe or outside mark."""
    info = rows.unlocked(project, track)
    first = project.box(track, frames.start)
    if first is None:
        raise UserError(f"{info.name} has no box on frame {frames.start} to hold.")
    stop = min(frames.stop, project.next_mark(track, frames.start, 1) or frames.stop)
    with project.editing("Hold Still"):
        if first.source is not Source.MANUAL:
            _set_keyframe(project, track, frames.start, first.box)
        line = rows.still(track, frames.start, stop, first.box)
        rows.draw_line(project, line, range(frames.start + 1, stop), sure=True)


def mark_outside(project: Project, track: int, frame: int) -> None:
    """Say that the object is gone from this frame until its next keyframe."""
    info = rows.unlocked(project, track)
    with project.editing("Mark Outside"):
        rows.delete(project, track, range(frame, project.next_mark(track, frame, 1) or ALL_FRAMES.stop))
        rows.insert_outside(project, track, [frame])
        if not project.span(track):
            raise UserError(f"{info.name} would have no box left; delete it instead.")


def delete_boxes(project: Project, track: int, frames: range) -> None:
    """A track that is left with no box goes too."""
    rows.unlocked(project, track)
    with project.editing("Delete Box" if len(frames) == 1 else "Delete Boxes"):
        rows.delete(project, track, frames)
        rows.drop_if_empty(project, track)


def set_occluded(project: Project, track: int, frames: range, occluded: bool = True) -> None:
    rows.unlocked(project, track)
    with project.editing("Mark Occluded" if occluded else "Mark Not Occluded", disturbs=False):
        rows.set_flag(project, track, frames, "occluded", occluded)


def approve(project: Project, track: int, frames: range, approved: bool = True) -> None:
    """Approved boxes are safe from trackers and from interpolation."""
    rows.unlocked(project, track)
    with project.editing("Approve" if approved else "Withdraw Approval", disturbs=False):
        rows.set_flag(project, track, frames, "approved", approved)
