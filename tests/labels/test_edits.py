import pytest

from tracker.box import Box
from tracker.errors import UserError
from tracker.labels import edits
from tracker.labels.model import Annotation, Attribute, AttributeKind, Doubt, Labels, Source, Track


def at(x):
    return Box(x, 10, 20, 20)


def xs(project, track):
    return {frame: each.box.x for frame, each in project.boxes(track).items()}


@pytest.fixture
def line(project):
    """A track drawn on frames 0 and 4."""
    track = edits.add_track(project, 0, at(0), "car")
    edits.set_box(project, track, 4, at(40))
    return track


def test_a_track_drawn_onward_is_interpolated_and_follows_its_keyframes(project, line):
    assert xs(project, line) == {0: 0, 1: 10, 2: 20, 3: 30, 4: 40}
    assert project.box(line, 1).source is Source.INTERPOLATED
    edits.approve(project, line, range(3, 4))
    edits.set_box(project, line, 2, at(100))
    assert xs(project, line) == {0: 0, 1: 50, 2: 100, 3: 30, 4: 40}
    edits.unset_keyframe(project, line, 2)
    assert xs(project, line) == {0: 0, 1: 10, 2: 20, 3: 30, 4: 40}


def test_a_gap_within_a_track_stays_until_it_is_interpolated(project, line):
    edits.delete_boxes(project, line, range(1, 4))
    edits.set_box(project, line, 4, at(80))
    assert xs(project, line) == {0: 0, 4: 80}
    edits.interpolate(project, line, range(2, 9))
    assert xs(project, line) == {0: 0, 2: 40, 3: 60, 4: 80}


def test_a_held_box_stays_still_and_moves_with_its_keyframe(project, line):
    edits.hold(project, line, range(4, 7))
    edits.set_box(project, line, 4, at(8))
    assert xs(project, line) == {0: 0, 1: 2, 2: 4, 3: 6, 4: 8, 5: 8, 6: 8}


def test_outside_lasts_until_the_next_keyframe(project, line):
    edits.mark_outside(project, line, 2)
    assert list(xs(project, line)) == [0, 1, 4]
    assert [project.is_outside(line, frame) for frame in range(6)] == [0, 0, 1, 1, 0, 0]
    with pytest.raises(UserError, match="two keyframes"):
        edits.interpolate(project, line)


def test_a_new_track_takes_the_last_label(project, line):
    new = edits.add_track(project, 3, at(0))
    assert project.tracks[new].label == "car"


def test_split_then_merge_gives_the_track_back(project, line):
    before = project.labels()
    new = edits.split(project, line, 2)
    assert (list(xs(project, line)), list(xs(project, new))) == ([0, 1], [2, 3, 4])
    edits.merge(project, line, new)
    assert project.labels() == before


def test_merging_never_loses_a_drawn_box(project, line):
    edits.merge(project, line, edits.add_track(project, 2, at(77)))
    assert project.box(line, 2) == Annotation(at(77))
    with pytest.raises(UserError, match="frame 4"):
        edits.merge(project, line, edits.add_track(project, 4, at(1)))


@pytest.mark.parametrize(("frame", "box"), [(-1, at(0)), (0, at(float("nan"))), (0, Box(0, 0, 0, 5))])
def test_a_box_that_cannot_be_is_refused(project, line, frame, box):
    with pytest.raises(UserError, match="A keyframe needs"):
        edits.set_box(project, line, frame, box)


def test_a_locked_track_refuses_edits(project, line):
    edits.set_locked(project, [line], True)
    with pytest.raises(UserError, match="car 1 is locked"):
        edits.delete_track(project, line)


def test_an_attribute_by_frame_holds_until_its_next_change(project, line):
    name = 'état "a.b"'
    edits.define_attribute(project, Attribute(name, AttributeKind.CHOICE, True, ("go", "stop")))
    edits.set_attribute(project, line, name, "stop", 3)
    edits.set_attribute(project, line, name, "go", 1)
    values = [(each.attributes or {}).get(name) for each in project.boxes(line).values()]
    assert values == [None, "go", "go", "stop", "stop"]
    with pytest.raises(UserError, match="not a value"):
        edits.set_attribute(project, line, name, "fly", 0)
    edits.remove_attribute(project, name)
    assert all(each.attributes is None for each in project.boxes(line).values())


def test_an_import_keeps_every_field_and_is_one_step(project, line):
    box = Annotation(Box(0.1, 0.2, 3.3, 4), Source.TRACKED, 0.25, True, True, Doubt.DISAGREE, {"speed": 1.5})
    labels = Labels(
        [Track(1, "=bus", {7: box}, "#123456", {"parked": True}, [8]), Track(5, "van", {0: box})],
        [Attribute("parked", AttributeKind.CHECKBOX), Attribute("speed", AttributeKind.NUMBER, True)],
    )
    before = project.labels()
    assert edits.import_labels(project, labels) == [6, 5]
    assert project.labels().tracks[-1] == Track(6, "=bus", {7: box}, "#123456", {"parked": True})
    assert (project.attributes, project.outside_marks(6)) == (labels.attributes, [8])
    project.undo()
    assert project.labels() == before


def test_a_failed_import_changes_nothing(project, line):
    edits.define_attribute(project, Attribute("size", AttributeKind.NUMBER))
    before = project.labels()
    clashing = [Attribute("new", AttributeKind.TEXT), Attribute("size", AttributeKind.TEXT)]
    with pytest.raises(UserError, match="another kind"):
        edits.import_labels(project, Labels([], clashing))
    edits.relabel(project, line, "bus")
    project.undo()
    assert project.labels() == before


def test_what_is_left_to_check(project, line):
    edits.approve(project, line, range(1, 2))
    assert project.approval() == (3, 5)
    assert list(project.unchecked(0.8)) == [(line, frame, 0.5, Doubt.UNTRACKED) for frame in (2, 3)]
    assert project.outline(line).approved.tolist() == [False, True, False, False, False]
