"""The checks and statements that edits share. They run inside the caller's step."""

import math
from collections.abc import Iterable

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels.model import Annotation, Doubt
from tracker.labels.project import Project
from tracker.labels.reader import TrackInfo
from tracker.labels.schema import ANNOTATION, IN_FRAMES, INTERPOLATED, IS_BOX, IS_UNCHECKED, OUTSIDE, to_row

# About half of the boxes on a straight line between two keyframes need fixing.
INTERPOLATED_CONFIDENCE = 0.5

# A box that follows its keyframes, as opposed to one that a tracker put over a hidden stretch.
FOLLOWS_KEYFRAMES = (
    f"source = {INTERPOLATED} AND NOT approved AND coalesce(doubt, '{Doubt.UNTRACKED}') = '{Doubt.UNTRACKED}'"
)

_ON_THE_LINE = ", ".join(f":{name} + :d{name} * (frame - :start)" for name in Box._fields)


def existing(project: Project, track: int) -> TrackInfo:
    if track not in project.tracks:
        raise UserError(f"There is no object {track}.")
    return project.tracks[track]


def unlocked(project: Project, track: int) -> TrackInfo:
    info = existing(project, track)
    if info.locked:
        raise UserError(f"{info.name} is locked; unlock it to change it.")
    return info


def keyframe_box(frame: int, values: Iterable[float]) -> Box:
    box = Box(*map(float, values))
    if frame < 0 or not all(map(math.isfinite, box)) or min(box.w, box.h) <= 0:
        raise UserError(
            f"A keyframe needs a frame from 0 and a box with a size, not {frame} and {tuple(box)}."
        )
    return box


def insert(project: Project, track: int, boxes: Iterable[tuple[int, Annotation]]) -> None:
    project.db.executemany(
        f"INSERT INTO boxes (track, frame, {ANNOTATION}) VALUES ({', '.join('?' * 12)})",
        ((track, int(frame), *to_row(annotation)) for frame, annotation in boxes),
    )


def insert_outside(project: Project, track: int, frames: Iterable[int]) -> None:
    project.db.executemany(
        f"INSERT INTO boxes (track, frame, source) VALUES (?, ?, {OUTSIDE}) ON CONFLICT DO NOTHING",
        ((track, frame) for frame in frames),
    )


def delete(project: Project, track: int, frames: range) -> None:
    project.db.execute(f"DELETE FROM boxes WHERE {IN_FRAMES}", (track, frames.start, frames.stop))


def drop_if_empty(project: Project, track: int) -> None:
    if not project.span(track):
        project.db.execute("DELETE FROM boxes WHERE track = ?", (track,))
        project.db.execute("DELETE FROM tracks WHERE id = ?", (track,))


def set_flag(project: Project, track: int, frames: range, flag: str, value: bool) -> None:
    project.db.execute(
        f"UPDATE boxes SET {flag} = {value:d} WHERE {IN_FRAMES} AND {IS_BOX} AND {flag} != {value:d}",
        (track, frames.start, frames.stop),
    )


def line(project: Project, track: int, start: int, stop: int) -> dict[str, float] | None:
    """The straight line between a track's boxes on two frames, as parameters for the statements below."""
    first, last = project.box(track, start), project.box(track, stop)
    if first is None or last is None:
        return None
    slopes = [(b - a) / (stop - start) for a, b in zip(first.box, last.box, strict=True)]
    return still(track, start, stop, first.box) | dict(zip(("dx", "dy", "dw", "dh"), slopes, strict=True))


def still(track: int, start: int, stop: int, box: Box) -> dict[str, float]:
    return {"track": track, "start": start, "stop": stop, "dx": 0, "dy": 0, "dw": 0, "dh": 0} | box._asdict()


def draw_line(project: Project, parameters: dict[str, float], frames: range, sure: bool = False) -> None:
    """Put interpolated boxes on the frames, in place of any that nobody has checked."""
    confidence, doubt = (1.0, None) if sure else (INTERPOLATED_CONFIDENCE, Doubt.UNTRACKED.value)
    project.db.execute(
        "WITH RECURSIVE frames (frame) AS (SELECT :first UNION ALL SELECT frame + 1 FROM frames LIMIT :count)"
        " INSERT INTO boxes (track, frame, x, y, w, h, source, confidence, doubt, attributes)"
        f" SELECT :track, frame, {_ON_THE_LINE}, {INTERPOLATED}, :confidence, :doubt,"
        " (SELECT attributes FROM boxes WHERE track = :track AND frame = :start) FROM frames WHERE true"
        " ON CONFLICT DO UPDATE SET (x, y, w, h, source, confidence, doubt, run) = (excluded.x, excluded.y,"
        f" excluded.w, excluded.h, excluded.source, :confidence, :doubt, NULL) WHERE {IS_UNCHECKED}",
        parameters | {"first": frames.start, "count": len(frames), "confidence": confidence, "doubt": doubt},
    )


def bend_line(project: Project, parameters: dict[str, float], only: Box | None = None) -> None:
    """Move the boxes that follow their keyframes onto a line: all of them, or those that lie at `only`."""
    at = "" if only is None else " AND (x, y, w, h) = (:old_x, :old_y, :old_w, :old_h)"
    old = {} if only is None else {f"old_{name}": value for name, value in only._asdict().items()}
    project.db.execute(
        f"UPDATE boxes SET (x, y, w, h) = ({_ON_THE_LINE})"
        f" WHERE track = :track AND frame > :start AND frame < :stop AND {FOLLOWS_KEYFRAMES}{at}",
        parameters | old,
    )
