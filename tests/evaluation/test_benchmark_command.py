from tests.batch.moving import true_box, write_clip
from tracker import create_tracker
from tracker.cli.main import main
from tracker.evaluation.speed import whole_run
from tracker.video import open_video


def test_it_prints_each_tracker_beside_csrt(capsys):
    assert main(["benchmark", "--tracker", "ct", "--frames", "3"]) == 0
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()[4:]
    ]
    assert [row[0] for row in rows] == ["One object, csrt", "One object, ct"]
    assert rows[0][2] == "1.0x"
    assert float(rows[1][1].removesuffix(" frames/s")) > 0


def test_a_whole_run_times_the_same_frames_alone_and_with_decoding(tmp_path, monkeypatch):
    tracker, frames = create_tracker("ct"), []
    advance = tracker.advance
    monkeypatch.setattr(tracker, "advance", lambda each, frame: frames.append(frame) or advance(each, frame))
    with open_video(write_clip(tmp_path / "clip.mp4")) as video:
        assert len(whole_run(tracker, video, true_box(0))) == 3
    assert [frame for frame in frames if frame] == [*range(1, 30)] * 2
