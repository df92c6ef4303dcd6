import os
import re
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from tests.batch.moving import FRAMES, true_box, write_clip
from tracker import Box
from tracker.base import EachAlone, Status, Step
from tracker.cli.main import main
from tracker.evaluation import experiment
from tracker.evaluation.analyst import effort
from tracker.evaluation.datasets import find_clips
from tracker.evaluation.methods import Attempt, Method
from tracker.evaluation.trials import Variant, open_trial
from tracker.filling.review import doubtful_stretches
from tracker.registry import TrackerChoice


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    root = tmp_path_factory.mktemp("dataset")
    for name in ("a", "b"):
        (root / name).mkdir()
        write_clip(root / name / "video.mp4")
        rows = ["frame,x,y,w,h", *(",".join(map(str, (n, *true_box(n)))) for n in range(FRAMES))]
        (root / name / "truth.csv").write_text("\n".join(rows))
    (root / "index.tsv").write_text("clip\tbenchmark\tattributes\na\tfirst\tOCC\nb\tsecond\t\n")
    return root


@pytest.fixture
def evaluate(capsys):
    def run(*words):
        """The first table that is printed, as {row: {column: cell}}."""
        assert main(["eval", *map(str, words)]) == 0
        lines = re.search(r"(^\|.*\n)+", capsys.readouterr().out, re.MULTILINE)[0].splitlines()
        header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
        return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}

    return run


def test_a_report_ranks_the_trackers_and_its_boxes_score_the_same_again(dataset, tmp_path, evaluate):
    table = evaluate(dataset, "--tracker", "linear", "kcf", "--report", tmp_path)
    assert list(table) == ["kcf", "linear"]
    assert float(table["kcf"]["auc"]) > 0.7 > float(table["linear"]["auc"])
    for plot in ("success", "precision", "success-OCC", "precision-OCC"):
        assert cv2.imread(str(tmp_path / f"{plot}.png")).std() > 10
    assert "## By attribute" in (tmp_path / "report.md").read_text()
    again = evaluate(dataset, "--results", tmp_path / "boxes" / "kcf")
    assert again["kcf"] == {**table["kcf"], "frames/s": "-"}


def test_only_what_is_missing_or_different_is_run_again(dataset, tmp_path, monkeypatch):
    runs = []
    run = experiment.from_keyframes
    monkeypatch.setattr(experiment, "from_keyframes", lambda *a, **k: runs.append(1) or run(*a, **k))
    clips, methods = find_clips(dataset), [Method("linear")]
    for chosen, every, total in ((clips[:1], 0, 1), (clips, 0, 2), (clips, 0, 2), (clips, 10, 4)):
        experiment.Experiment(methods, folder=tmp_path).outcomes(chosen, every)
        assert len(runs) == total
    for file in tmp_path.rglob("a-*.npz"):
        file.write_bytes(file.read_bytes()[:100])
    experiment.Experiment(methods, folder=tmp_path).outcomes(clips)
    assert len(runs) == 5


def test_another_trackers_lines_are_scored_and_a_short_file_is_refused(dataset, tmp_path, evaluate, capsys):
    lines = ["\t".join(map(str, true_box(n))) + "\n" for n in range(FRAMES)]
    (tmp_path / "a.txt").write_text("".join(lines))
    (tmp_path / "b.txt").write_text("".join(lines[:9]))
    assert evaluate(dataset, "--only", "a", "--results", tmp_path)[tmp_path.name]["auc"] == f"{20 / 21:.3f}"
    assert main(["eval", str(dataset), "--results", str(tmp_path)]) == 1
    assert "has 9 lines, and b has 30 frames" in capsys.readouterr().err


def test_keyframes_on_a_straight_path_leave_nothing_to_fix(dataset, evaluate):
    table = evaluate(dataset, "--every", 10, "--tracker", "linear", "kcf-forward")
    assert [table[name]["to_fix"] for name in ("linear", "kcf-forward")] == ["0.000", "0.000"]


def test_the_analyst_report(dataset, tmp_path, evaluate):
    table = evaluate(dataset, "--analyst", "--tracker", "kcf", "linear", "kcf-forward", "--report", tmp_path)
    assert table == {"all": {"kcf": "2", "linear": "4", "kcf-forward": "2"}}
    assert cv2.imread(str(tmp_path / "analyst.png")).std() > 10


class StaysPut:
    def __init__(self, picture, box):
        self.box = Box(*box)

    def advance(self, picture, frame):
        return Step(self.box, 0.5, Status.TRACKED)


def test_the_analyst_draws_where_the_review_list_says(dataset, monkeypatch):
    drawn, proposed = [], []
    give = Attempt.give

    def listed(*given, **options):
        stretches = doubtful_stretches(*given, **options)
        proposed.extend(stretch.best for stretch in stretches[:1])
        return stretches

    monkeypatch.setattr(Attempt, "give", lambda self, frames: drawn.extend(frames) or give(self, frames))
    monkeypatch.setattr("tracker.evaluation.analyst.doubtful_stretches", listed)
    with open_trial(find_clips(dataset)[0], Variant()) as trial:
        result = effort(trial, Method("still", TrackerChoice()), EachAlone(StaysPut))
    assert drawn == [0, *proposed]
    assert result.drawn.tolist() == list(range(1, len(drawn) + 1))
    assert result.right[-1] >= 0.95 > result.right[-2]


@pytest.mark.parametrize("every", ["0", "30"])
def test_figures_agree_with_the_outside_scorer(test_data, evaluate, every):
    options = ["--only", "Crossing", "Skiing", "--tracker", "kcf", "--every", every]
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, test_data / "score.py", *options]
    words = subprocess.check_output(command, env={**os.environ, "PATH": search_path}, text=True).split()[-8:]
    ours = evaluate(test_data / "clips", *options)["kcf"]
    for name, theirs in zip(words[::2], words[1::2], strict=True):
        assert float(ours[name]) == pytest.approx(float(theirs), abs=0.002)
