import argparse
import shlex
from dataclasses import replace

import numpy as np
import pytest

from tracker import Box, UserError
from tracker.cli.options import add_tracker_options, tracker_choice
from tracker.filling.fill import Gap
from tracker.filling.follow import Leg, follow
from tracker.labels.model import Annotation, Labels, Track
from tracker.lessons.choices import command_options, paper_values, with_values
from tracker.lessons.comparison import compare, truth_among, truth_of_scene
from tracker.lessons.history import MOST_TREND_FRAMES, History, Kept, Subject, Trend
from tracker.lessons.replay import frames_of, frames_within, replay
from tracker.lessons.stages import stages_of
from tracker.registry import TrackerChoice
from tracker.scenes import SCENES
from tracker.snapshot import Maps, Part, Snapshot
from tracker.video import open_video
from tracker.video.writing import write_video

SCENE, BOX, SUBJECT = SCENES["size"], Box(0, 0, 9, 9), Subject(1, 1)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "clip.mp4"
    write_video(path, SCENE.read(range(16)), 30)
    with open_video(path) as opened:
        yield opened


def kept(frame, parts=Part.MAPS):
    return Kept(Snapshot(frame, BOX, 1, "tracked", Maps(BOX, np.zeros((50, 50), np.float32))), parts)


def test_the_history_stays_within_its_bytes_and_keeps_what_is_in_use():
    history = History(most_bytes=100_000)
    for frame in range(500):
        history.add(SUBJECT, kept(frame))
        assert history.nearest(SUBJECT, 0, Part.MAPS).frame == 0
    held = [frame for frame in range(500) if history.nearest(SUBJECT, frame, Part.MAPS)]
    assert 5 < len(held) <= 10
    assert held[-1] == 499


def test_the_history_offers_only_the_same_run_with_the_parts_asked_for():
    history = History()
    history.add(SUBJECT, kept(10, Part.ALL))
    history.add(SUBJECT, kept(13))
    assert history.nearest(SUBJECT, 12, Part.MAPS, within=5).frame == 13
    assert history.nearest(SUBJECT, 12, Part.MODELS, within=5).frame == 10
    assert history.nearest(SUBJECT, 12, Part.MAPS) is None
    assert history.nearest(Subject(2, 1), 10, Part.MAPS) is None


def test_a_long_trend_is_thinned_evenly():
    trend = Trend()
    for frame in range(20_000):
        trend.add(frame, np.array([frame]))
    frames, weights = trend.table()
    assert len(frames) <= MOST_TREND_FRAMES
    assert np.diff([0, *frames, 20_000]).max() <= 32
    assert weights[:, 0].tolist() == frames


@pytest.mark.parametrize("name", ["ct", "elda"])
@pytest.mark.parametrize(("start", "stop"), [(0, 12), (12, 0)])
def test_a_replay_has_the_states_of_the_run(video, name, start, stop):
    choice, leg = TrackerChoice(name, "cpu"), Leg(3, start, SCENE.truth.box(start), stop)
    tracker = choice.create()
    run = {tick.frame: tracker.snapshot(3) for tick in follow(video, tracker, [leg]) if tick.active}
    again = [
        moment.snapshot for moment in replay(video, choice.create(), leg, frames_within(leg, range(5, 8)))
    ]
    assert sorted(snapshot.frame for snapshot in again) == [5, 6, 7]
    for snapshot in again:
        assert snapshot.box == run[snapshot.frame].box
        assert np.array_equal(snapshot.maps.ensemble, run[snapshot.frame].maps.ensemble, equal_nan=True)


@pytest.mark.parametrize("anchors", [(0,), (11,), (0, 11)])
def test_a_gap_is_replayed_from_either_anchor(video, anchors):
    gap = Gap(1, 1, 10, {frame: SCENE.truth.box(frame) for frame in anchors})
    moments = replay(video, TrackerChoice("ct").create(), gap, frames_of(gap))
    assert [moment.snapshot.frame for moment in moments] == list(frames_of(gap))


@pytest.mark.parametrize(
    ("name", "changes", "count"), [("ct", {}, 6), ("elda", {"select": True, "components": 3}, 8)]
)
def test_every_stage_has_pictures_and_they_tell_of_this_frame(name, changes, count):
    tracker = TrackerChoice(name, "cpu", changes=changes).create()
    tracker.init(SCENE[0], SCENE.truth.box(0))
    for frame in (1, 2):
        tracker.update(SCENE[frame])
        snapshot = tracker.snapshot()
        told = {stage.title: stage.tell(snapshot, snapshot.stages) for stage in stages_of(snapshot)}
        assert len(told) == count
        assert all(figures[0].picture.std() > 0 for _, figures in told.values())
        assert f"{len(snapshot.stages.negatives)} windows" in told["Negatives"][0]


def test_a_comparison_gives_each_tracker_what_it_would_find_alone():
    choices, frames = [TrackerChoice("ct"), TrackerChoice("ct", changes={"features": 3})], range(4, 14)
    box = SCENE.truth.box(4)
    together = compare(SCENE.read(frames), frames, box, choices)
    (alone,) = compare(SCENE.read(frames), frames, box, choices[1:])
    assert np.array_equal(together[1].boxes, alone.boxes)
    assert not np.array_equal(together[0].boxes, alone.boxes)
    scored, overlap = alone.against({4: box, 9: Box(500, 0, 9, 9), 99: box})
    assert (scored, overlap.tolist()) == ([4, 9], pytest.approx([1, 0]))


def test_the_truth_is_the_track_under_the_starting_box():
    labels = Labels([Track(n, boxes={0: Annotation(Box(20 * n, 0, 30, 30))}) for n in range(3)])
    assert truth_among(labels, 0, Box(22, 0, 30, 30)) == {0: Box(20, 0, 30, 30)}
    with pytest.raises(UserError, match="frame 0"):
        truth_among(labels, 0, Box(200, 0, 30, 30))
    assert max(truth_of_scene(SCENES["cut"])) == 59


def test_the_command_line_options_make_the_same_choice():
    choice = TrackerChoice("ect", "cpu", "my weights.safetensors", "fast", seed=4)
    choice = with_values(choice, {**paper_values(choice), "tau": 0.5})
    assert "models" not in choice.changes
    parser = argparse.ArgumentParser()
    parser.add_argument("--tracker")
    add_tracker_options(parser)
    arguments = parser.parse_args(shlex.split(command_options(choice)))
    parsed = tracker_choice(arguments.tracker, arguments)
    assert parsed.settings() == choice.settings()
    assert replace(parsed, changes={}) == replace(choice, changes={})
