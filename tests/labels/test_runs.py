import pytest

from tracker.box import Box
from tracker.filling.follow import Leg
from tracker.filling.results import Proposal
from tracker.labels import edits
from tracker.labels.model import Annotation, Attribute, AttributeKind, Source
from tracker.labels.plans import gaps_to_fill, legs_to_follow
from tracker.labels.runs import Run, is_filled, recorded_run
from tracker.registry import TrackerChoice

BOX = Box(1, 2, 30, 40)
CHOICE = TrackerChoice("ct", "cpu", changes={"radius": 20}, seed=3)


def found(track, frames, x=50):
    return [Proposal(track, frame, Annotation(Box(x, 0, 9, 9), Source.TRACKED, 0.9)) for frame in frames]


def sources(project, track):
    return "".join(each.source[0] for each in project.boxes(track).values())


@pytest.fixture
def track(project):
    return edits.add_track(project, 0, BOX)


def test_a_run_is_one_step_and_can_be_replayed(project, track):
    leg = Leg(track, 0, BOX, 9, {0: BOX})
    with Run(project, CHOICE, [leg]) as run:
        run.write(found(track, range(1, 3)))
        run.write(found(track, range(3, 5)))
    record = recorded_run(project, track, 4)
    assert (record.choice, record.plan, recorded_run(project, track, 0)) == (CHOICE, leg, None)
    project.undo()
    assert sources(project, track) == "m"
    project.redo()
    assert sources(project, track) == "mtttt"


def test_a_correction_outdates_its_track_alone_and_outlives_the_undo_of_the_run(project, track):
    other = edits.add_track(project, 0, BOX)
    with Run(project, CHOICE, [Leg(key, 0, BOX, 9) for key in (track, other)]) as run:
        run.write(found(track, [1, 2]) + found(other, [1, 2]))
        edits.set_box(project, track, 1, BOX)
        run.write(found(track, [3]) + found(other, [3]))
    assert (sources(project, track), sources(project, other)) == ("mmt", "mttt")
    project.undo()
    assert (sources(project, track), sources(project, other)) == ("mm", "m")
    project.undo()
    assert sources(project, track) == "m"


def test_a_run_keeps_what_people_set(project, track):
    edits.define_attribute(project, Attribute("lit", AttributeKind.CHECKBOX, by_frame=True))
    edits.set_attribute(project, track, "lit", True, 0)
    edits.set_box(project, track, 4, BOX)
    edits.approve(project, track, range(1, 2))
    edits.set_occluded(project, track, range(2, 3))
    with Run(project, CHOICE, [Leg(track, 0, BOX, 9)]) as run:
        run.write([*found(track, range(6)), Proposal(track, 3, None), Proposal(track, 4, None)])
    boxes = project.boxes(track)
    assert {frame: each.box.x for frame, each in boxes.items()} == {0: 1, 1: 1, 2: 50, 4: 1, 5: 50}
    assert boxes[2].occluded
    assert all(each.attributes == {"lit": True} for each in boxes.values())


def test_only_a_complete_fill_from_the_same_anchors_counts_as_done(project, track):
    edits.set_box(project, track, 4, BOX)
    gaps = gaps_to_fill(project, track, range(8))
    for complete in (False, True):
        run = Run(project, CHOICE, gaps)
        run.write(found(track, [1, 2, 3, 5, 6]))
        run.finish(complete)
        assert [is_filled(project, gap) for gap in gaps] == [complete, complete]
    assert project.was_filled(track, range(8))
    edits.set_box(project, track, 0, Box(5, 5, 5, 5))
    assert [is_filled(project, gap) for gap in gaps_to_fill(project, track, range(8))] == [False, True]


def test_plans_respect_keyframes_and_outside_marks(project, track):
    for frame in (10, 20, 30):
        edits.set_box(project, track, frame, BOX)
    edits.mark_outside(project, track, 15)

    def ends(*arguments):
        return [(leg.start, leg.stop) for leg in legs_to_follow(project, track, *arguments)]

    assert ends(3, 39, False) == [(3, 9)]
    assert ends(3, 39, True) == [(3, 9), (10, 14), (20, 29), (30, 39)]
    assert ends(25, 0, True) == [(25, 21), (20, 16), (10, 1)]
    gaps = gaps_to_fill(project, track, range(40))
    assert [(gap.first, gap.last) for gap in gaps] == [(1, 9), (11, 14), (21, 29), (31, 39)]
