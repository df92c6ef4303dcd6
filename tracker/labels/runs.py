"""Writing a tracker's results into a project, and the record of how they were made."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Self

from tracker.box import Box
from tracker.errors import UserError
from tracker.filling.fill import Gap
from tracker.filling.follow import Leg
from tracker.filling.results import Proposal
from tracker.labels.history import Change
from tracker.labels.model import Doubt
from tracker.labels.plans import gaps_to_fill
from tracker.labels.project import Project
from tracker.labels.reader import ProjectReader
from tracker.labels.schema import ANNOTATION, IN_FRAMES, IS_BOX, IS_UNCHECKED, to_row
from tracker.labels.storage import StorageError
from tracker.registry import TrackerChoice

__all__ = ["Run", "RunRecord", "gaps_to_fill", "is_filled", "recorded_run"]

Plan = Leg | Gap

_NEIGHBOUR = f"SELECT attributes FROM boxes WHERE track = ?1 AND {IS_BOX} AND frame"
# A new box takes its attributes from its neighbour. One that is replaced keeps what a person set on it.
_WRITE = f"""
INSERT INTO boxes (track, frame, {ANNOTATION}, run)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, coalesce(?12, CASE WHEN ?14 THEN coalesce(
    ({_NEIGHBOUR} < ?2 ORDER BY frame DESC LIMIT 1),
    (SELECT attributes FROM boxes WHERE track = ?1 AND frame = ?2 + 1)) END), ?13)
ON CONFLICT DO UPDATE SET (x, y, w, h, source, confidence, doubt, run, occluded)
    = (?3, ?4, ?5, ?6, ?7, ?8, ?11, ?13, ?9 OR (occluded AND doubt IS NOT '{Doubt.HIDDEN}'))
WHERE {IS_UNCHECKED}
"""


class Run:
    """One run of a tracker, which becomes one undo step. Edits may be made while it is open."""

    def __init__(self, project: Project, choice: TrackerChoice, plans: Sequence[Leg] | Sequence[Gap]) -> None:
        if project.steps_before_run is not None:
            raise UserError("Another run is still writing to this project.")
        self._project = project
        self._revisions = {plan.track: project.revisions[plan.track] for plan in plans}
        kind = "fill" if any(isinstance(plan, Gap) for plan in plans) else "follow"
        self._step = project.new_step("Fill" if kind == "fill" else "Tracking")
        by_track: dict[int, list[Plan]] = {track: [] for track in self._revisions}
        for plan in plans:
            by_track[plan.track].append(plan)
        with project.transaction():
            self.id: int = project.db.execute("SELECT coalesce(max(id), 0) + 1 FROM runs").fetchone()[0]
            project.db.executemany(
                "INSERT INTO runs (id, track, kind, choice, plans, keyframes) VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (self.id, track, kind, json.dumps(asdict(choice)), *_described(own))
                    for track, own in by_track.items()
                ],
            )
        self._discard_redo()
        self._steps_before = project.steps_before_run = len(project.done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        self.finish(complete=error is None)

    @property
    def live_tracks(self) -> set[int]:
        """The tracks whose results are still wanted: not locked, deleted or corrected since the start."""
        project = self._project
        return {
            track
            for track, revision in self._revisions.items()
            if project.revisions[track] == revision
            and track in project.tracks
            and not project.tracks[track].locked
        }

    def write(self, proposals: Iterable[Proposal]) -> None:
        """Store proposals in one commit. They never replace what a person drew, approved or edited."""
        project, live = self._project, self.live_tracks
        latest = {(track, int(frame)): box for track, frame, box in proposals if track in live}
        for key in self._edited(latest):
            del latest[key]
        if not latest:
            return
        inherit = any(attribute.by_frame for attribute in project.attributes)
        with project.transaction(self._step.id):
            project.db.executemany(
                _WRITE, [(*key, *to_row(box), self.id, inherit) for key, box in latest.items() if box]
            )
            project.db.executemany(
                f"DELETE FROM boxes WHERE track = ? AND frame = ? AND {IS_UNCHECKED}",
                [key for key, box in latest.items() if box is None],
            )
        frames: dict[int, list[int]] = {}
        for track, frame in latest:
            frames.setdefault(track, []).append(frame)
        written = {track: range(min(own), max(own) + 1) for track, own in frames.items()}
        project.announce(Change(written, by_run=True), disturbs=False)

    def finish(self, complete: bool) -> None:
        """Close the run and put its step on top of the history."""
        project = self._project
        project.steps_before_run = None
        self._discard_redo()
        with project.transaction():
            project.journal.put_last(self._step.id, [step.id for step in project.done[self._steps_before :]])
        if project.journal.change(self._step.id):
            project.done.append(self._step)
        if complete:
            # Without this mark the boxes are still safe, and at worst are made again.
            with suppress(StorageError), project.transaction():
                done = [(self.id, track) for track in self.live_tracks]
                project.db.executemany("UPDATE runs SET complete = 1 WHERE id = ? AND track = ?", done)

    def _discard_redo(self) -> None:
        self._project.journal.forget([step.id for step in self._project.undone])
        self._project.undone.clear()

    def _edited(self, keys: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        project = self._project
        steps = ", ".join(str(step.id) for step in (*project.done[self._steps_before :], *project.undone))
        query = f"SELECT 1 FROM old_boxes WHERE step IN ({steps}) AND track = ? AND frame = ?"
        return [key for key in keys if project.db.execute(query, key).fetchone()] if steps else []


@dataclass(frozen=True)
class RunRecord:
    """Enough to replay the part of a run that made a box: give `plan` to `follow` or to `fill`."""

    id: int
    choice: TrackerChoice
    plan: Plan
    complete: bool


def recorded_run(project: ProjectReader, track: int, frame: int) -> RunRecord | None:
    """The run that made a box, if one did."""
    row = project.db.execute(
        "SELECT id, choice, plans, keyframes, complete FROM runs"
        " WHERE track = ?1 AND id = (SELECT run FROM boxes WHERE track = ?1 AND frame = ?2)",
        (track, frame),
    ).fetchone()
    if row is None:
        return None
    keyframes = {at: Box(*box) for at, box in json.loads(row[3])}
    for start, stop, box in json.loads(row[2]):
        if min(start, stop) <= frame <= max(start, stop) and (box is None or frame != start):
            plan = (
                Gap(track, start, stop, keyframes)
                if box is None
                else Leg(track, start, Box(*box), stop, keyframes)
            )
            return RunRecord(row[0], TrackerChoice(**json.loads(row[1])), plan, bool(row[4]))
    return None


def is_filled(project: ProjectReader, gap: Gap) -> bool:
    """Whether a gap needs no more work: a complete run filled it from the anchors that it has now."""
    frames = (gap.track, gap.first, gap.last + 1)
    unchecked = (
        f"SELECT min(frame), count(DISTINCT coalesce(run, 0)) FROM boxes WHERE {IN_FRAMES} AND {IS_UNCHECKED}"
    )
    first, runs = project.db.execute(unchecked, frames).fetchone()
    if first is None:
        (boxes,) = project.db.execute(f"SELECT count(*) FROM boxes WHERE {IN_FRAMES}", frames).fetchone()
        return boxes == gap.last + 1 - gap.first
    record = recorded_run(project, gap.track, first)
    if runs > 1 or record is None or not record.complete or not isinstance(record.plan, Gap):
        return False
    return _anchors(record.plan) == _anchors(gap)


def _anchors(gap: Gap) -> list[tuple[int, Box | None]]:
    return [(frame, gap.keyframes.get(frame)) for frame in (gap.first - 1, gap.last + 1)]


def _described(plans: Sequence[Plan]) -> tuple[str, str]:
    """One track's plans as (start, stop, the box if it is a leg), and the keyframes that they share."""
    ends = [(p.first, p.last, None) if isinstance(p, Gap) else (p.start, p.stop, p.box) for p in plans]
    return json.dumps(ends, default=float), json.dumps(list(plans[0].keyframes.items()), default=float)
