import numpy

from tracker import diagnostics
from tracker.cli.main import main


def test_it_gives_versions_device_weights_and_log(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(diagnostics, "log_folder", lambda: tmp_path / "logs")
    monkeypatch.setenv("ECT_WEIGHTS_DIR", str(tmp_path))
    assert main(["doctor"]) == 0
    facts = {line[:12].strip(): line[14:] for line in capsys.readouterr().out.splitlines()}
    assert facts["NumPy"] == numpy.__version__
    assert "CPU" in facts["Device"] or "CUDA" in facts["Device"]
    assert facts["Weights"].endswith("(downloaded on first use)")
    assert facts["Log"].startswith(str(tmp_path / "logs"))


def test_a_second_opencv_is_a_problem(monkeypatch):
    version = diagnostics._version
    monkeypatch.setattr(
        diagnostics, "_version", lambda name: "4" if name == "opencv-python" else version(name)
    )
    assert "pip uninstall opencv-python`" in diagnostics.problems()[0]
