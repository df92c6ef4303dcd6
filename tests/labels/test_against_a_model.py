"""Random edits, runs, undo, redo and reopening, beside a model that is a dictionary and a list of copies."""

import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tracker.box import Box
from tracker.errors import UserError
from tracker.filling.follow import Leg
from tracker.filling.results import Proposal
from tracker.labels import Project, edits
from tracker.labels.model import Annotation, Source
from tracker.labels.runs import Run
from tracker.registry import TrackerChoice

frames = st.integers(0, 7)
ranges = st.builds(lambda start, length: range(start, start + length), frames, st.integers(1, 5))
boxes = st.builds(Box, st.integers(0, 99), st.just(0), st.just(9), st.just(9))
picks = st.integers(0, 5)
has_tracks = precondition(lambda self: self.model)


class Workbench(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.video = SimpleNamespace(path=Path(self.folder.name, "clip.mp4"), fingerprint="clip")
        self.open()
        # Annotations by (track, frame); None is an outside mark.
        self.model, self.past, self.future = {}, [], []

    def open(self):
        self.project = Project.open(Path(self.folder.name, "clip.ect"), self.video)
        self.project.db.execute("PRAGMA project.synchronous = OFF")

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    def pick(self, number):
        tracks = sorted({track for track, _ in self.model})
        return tracks[number % len(tracks)]

    def stored(self):
        project = self.project
        rows = {(key, at): box for key in project.tracks for at, box in project.boxes(key).items()}
        return rows | {(key, at): None for key in project.tracks for at in project.outside_marks(key)}

    def become(self, model):
        """The model's next state. It is an undo step if the project made one."""
        alive = {track for (track, _), box in model.items() if box}
        model = {key: box for key, box in model.items() if key[0] in alive}
        if len(self.project.done) > len(self.past):
            self.past, self.future = [*self.past, self.model], []
        else:
            assert model == self.model
        self.model = model

    def checked(self):
        return {key: box for key, box in self.model.items() if is_checked(box)}

    @initialize(box=boxes)
    def start(self, box):
        self.add(0, box)

    @rule(frame=frames, box=boxes)
    def add(self, frame, box):
        track = edits.add_track(self.project, frame, box)
        assert all(track != key for key, _ in self.model)
        self.become(self.model | {(track, frame): Annotation(box)})

    @has_tracks
    @rule(pick=picks, frame=frames, box=boxes)
    def draw(self, pick, frame, box):
        track = self.pick(pick)
        edits.set_box(self.project, track, frame, box)
        now = self.stored()
        assert now[track, frame][:2] == (box, Source.MANUAL)
        for key in (now.keys() | self.model.keys()) - {(track, frame)}:
            if now.get(key, 0) != self.model.get(key, 0):
                assert (key[0], now[key].source) == (track, Source.INTERPOLATED)
                assert key not in self.checked()
        self.become(now)

    @has_tracks
    @rule(pick=picks, within=ranges)
    def delete(self, pick, within):
        track = self.pick(pick)
        edits.delete_boxes(self.project, track, within)
        self.become({key: box for key, box in self.model.items() if key[0] != track or key[1] not in within})

    @has_tracks
    @rule(pick=picks, within=ranges, approved=st.booleans())
    def approve(self, pick, within, approved):
        track = self.pick(pick)
        edits.approve(self.project, track, within, approved)
        self.become(self.model | self.flagged(track, within, approved=approved))

    def flagged(self, track, within, **flag):
        return {(track, at): box._replace(**flag) for at in within if (box := self.model.get((track, at)))}

    @has_tracks
    @rule(pick=picks, frame=frames)
    def outside(self, pick, frame):
        track = self.pick(pick)
        marks = [at for (key, at), box in self.model.items() if key == track and at > frame and is_mark(box)]
        gone = range(frame, min(marks, default=99))
        kept = {key: box for key, box in self.model.items() if key[0] != track or key[1] not in gone}
        with suppress(UserError):
            edits.mark_outside(self.project, track, frame)
            self.become(kept | {(track, frame): None})

    @has_tracks
    @rule(pick=picks, frame=frames)
    def split(self, pick, frame):
        track = self.pick(pick)
        with suppress(UserError):
            new = edits.split(self.project, track, frame)
            self.become(
                {
                    (new if key == track and at >= frame else key, at): box
                    for (key, at), box in self.model.items()
                }
            )

    @has_tracks
    @rule(pick=picks, second=picks)
    def merge(self, pick, second):
        track, other = self.pick(pick), self.pick(second)
        model = {key: box for key, box in self.model.items() if key[0] != other}
        for (key, at), box in self.model.items():
            if key == other and ((track, at) not in model or standing(box) > standing(model[track, at])):
                model[track, at] = box
        with suppress(UserError):
            edits.merge(self.project, track, other)
            self.become(model)

    @has_tracks
    @rule(pick=picks, early=ranges, late=ranges, box=boxes, edited=st.none() | frames)
    def track(self, pick, early, late, box, edited):
        """A run in two writes, with an edit between them that it must neither overwrite nor take with it."""
        track = self.pick(pick)
        result = Annotation(box, Source.TRACKED, 0.5)
        open_frames = {at for at in (*early, *late) if (track, at) not in self.checked()}
        self.future = []
        with Run(self.project, TrackerChoice(), [Leg(track, 0, box, 9)]) as run:
            run.write(Proposal(track, at, result) for at in early)
            if edited in open_frames and edited in early:
                edits.approve(self.project, track, range(edited, edited + 1))
                self.become(self.model | {(track, edited): result._replace(approved=True)})
                open_frames.remove(edited)
            run.write(Proposal(track, at, result) for at in late)
        self.become(self.model | {(track, at): result for at in open_frames})

    @rule()
    def undo(self):
        self.project.undo()
        if self.past:
            self.future.append(self.model)
            self.model = self.past.pop()

    @rule()
    def redo(self):
        self.project.redo()
        if self.future:
            self.past.append(self.model)
            self.model = self.future.pop()

    @rule()
    def reopen(self):
        self.project.close()
        self.open()
        self.past, self.future = [], []

    @invariant()
    def agrees(self):
        assert self.stored() == self.model
        assert set(self.project.tracks) == {track for track, _ in self.model}
        assert self.project.db.execute("SELECT count(*) FROM boxes").fetchone() == (len(self.model),)
        present = [box for box in self.model.values() if box]
        assert self.project.approval() == (sum(map(is_checked, present)), len(present))


def is_mark(box):
    return box is None or box.source is Source.MANUAL


def is_checked(box):
    return is_mark(box) or box.approved


def standing(box):
    return 0 if box is None else 3 if box.source is Source.MANUAL else 1 + box.approved


TestWorkbench = Workbench.TestCase
TestWorkbench.settings = settings(stateful_step_count=40)
