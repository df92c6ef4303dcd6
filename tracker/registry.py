"""The table of trackers. Reading it, or any tracker's settings, does not import torch."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from tracker.base import Tracker
from tracker.errors import UserError
from tracker.progress import Progress, no_progress
from tracker.settings import Value, changed

DEFAULT_TRACKER = "ect"


@dataclass(frozen=True)
class Entry:
    """`build` and `settings` name a function and a settings dataclass, as "module:name".

    The function is called as `build(settings, choice, progress)`.
    """

    title: str
    build: str
    settings: str
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)


_EXEMPLAR = "tracker.exemplar.build:build"

TRACKERS = {
    "ect": Entry(
        "ECT", _EXEMPLAR, "tracker.exemplar.settings:ECT", {"fast": {"coast": 7, "steady": 0.2, "reach": 1.0}}
    ),
    "ect-paper": Entry("ECT as published", _EXEMPLAR, "tracker.exemplar.settings:ECT_PAPER"),
    "ect-om": Entry("ECT without model selection", _EXEMPLAR, "tracker.exemplar.settings:ECT_OM"),
    "ect-bm": Entry("ECT without the mixture", _EXEMPLAR, "tracker.exemplar.settings:ECT_BM"),
    "elda-cnn": Entry("ELDA with CNN features", _EXEMPLAR, "tracker.exemplar.settings:ELDA_CNN"),
    "elda": Entry("ELDA", _EXEMPLAR, "tracker.exemplar.settings:ELDA"),
    "ct": Entry(
        "Compressive Tracking", "tracker.compressive.tracker:build", "tracker.compressive.settings:CT"
    ),
    "csrt": Entry("CSRT (OpenCV)", "tracker.baselines:build", "tracker.baselines:CSRT"),
    "kcf": Entry("KCF (OpenCV)", "tracker.baselines:build", "tracker.baselines:KCF"),
}


@dataclass(frozen=True)
class TrackerChoice:
    """All that decides what a tracker does, in plain values, so that a run can be recorded and replayed."""

    name: str = DEFAULT_TRACKER
    device: str = "auto"
    weights: str | None = None
    preset: str | None = None
    changes: Mapping[str, Value] = field(default_factory=dict)
    seed: int = 0
    # Files from `ect fit-background` and `ect train-refiner`, in place of the shipped ones.
    background: str | None = None
    refiner: str | None = None

    def settings(self) -> Any:
        """The tracker's settings dataclass, with the preset and the changes applied."""
        if self.name not in TRACKERS:
            raise UserError(f"There is no tracker {self.name!r}; choose one of {', '.join(TRACKERS)}.")
        entry = TRACKERS[self.name]
        if self.preset is not None and self.preset not in entry.presets:
            offered = ", ".join(entry.presets) or "none"
            raise UserError(f"The tracker {self.name} has no preset {self.preset!r}; it has: {offered}.")
        return changed(
            resolve_name(entry.settings), {**entry.presets.get(self.preset or "", {}), **self.changes}
        )

    def create(self, progress: Progress = no_progress) -> Tracker:
        """Slow the first time: it may import torch and download weights, whose bytes `progress` counts."""
        settings = self.settings()
        return resolve_name(TRACKERS[self.name].build)(settings, self, progress)


def create_tracker(
    name: str = DEFAULT_TRACKER,
    device: str = "auto",
    *,
    weights: str | os.PathLike[str] | None = None,
    preset: str | None = None,
    seed: int = 0,
    **changes: Value,
) -> Tracker:
    """A tracker by name, on "cpu", "cuda" or "auto". Further keywords change its settings."""
    path = None if weights is None else os.fspath(weights)
    return TrackerChoice(name, device, path, preset, changes, seed).create()
