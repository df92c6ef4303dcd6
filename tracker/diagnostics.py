"""Facts about this installation, for `ect doctor` and the window's About box."""

import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from tracker.errors import UserError
from tracker.features.weights import RESNET18
from tracker.folders import cache_folder, log_folder

# Titles, and the names that they are installed under.
DISTRIBUTIONS = {
    "ECT Labeller": "ect-labeller",
    "PyTorch": "torch",
    "NumPy": "numpy",
    "OpenCV": "opencv-contrib-python-headless",
    "PyAV": "av",
    "PySide6": "PySide6-Essentials",
    "pyqtgraph": "pyqtgraph",
}
_OTHER_OPENCVS = ("opencv-python", "opencv-contrib-python", "opencv-python-headless")


def log_path() -> Path:
    """The window's log. Its folder is made if it can be."""
    with suppress(OSError):
        log_folder().mkdir(parents=True, exist_ok=True)
    return log_folder() / "ect-labeller.log"


def quick_facts() -> dict[str, str]:
    """Those that need no heavy library loaded."""
    return {
        **{title: _version(name) or "not installed" for title, name in DISTRIBUTIONS.items()},
        "Python": platform.python_version(),
        "System": platform.platform(),
        "Weights": f"{RESNET18.path}{'' if RESNET18.is_cached() else ' (downloaded on first use)'}",
        "Cache": str(cache_folder()),
        "Log": str(log_path()),
    }


def facts() -> dict[str, str]:
    """With the device, which takes a second or two to find."""
    return {**quick_facts(), "Device": _device()}


def problems() -> list[str]:
    """What is wrong with the installation, and how to mend it."""
    found = [
        f"{name} is missing: install the program again."
        for name in DISTRIBUTIONS.values()
        if not _version(name)
    ]
    if others := [name for name in _OTHER_OPENCVS if _version(name)]:
        ours = DISTRIBUTIONS["OpenCV"]
        found.append(
            "A second OpenCV is installed, which can stop the window or CSRT from starting: run "
            f"`pip uninstall {' '.join(others)}`, then `pip install --force-reinstall {ours}`."
        )
    return found


def as_text(facts: dict[str, str]) -> str:
    width = max(map(len, facts))
    return "\n".join(f"{title:{width}}  {fact}" for title, fact in facts.items())


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _device() -> str:
    try:
        import torch

        from tracker.exemplar.device import choose_device

        device = choose_device("auto")
    except (ImportError, OSError, UserError) as error:
        return f"none, since PyTorch does not load: {error}"
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} (CUDA {torch.version.cuda})"
    return f"CPU ({'no CUDA GPU was found' if torch.version.cuda else 'this build of PyTorch has no CUDA'})"
