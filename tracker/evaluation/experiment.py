"""Running some methods over some clips."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tracker.base import Tracker
from tracker.evaluation.analyst import Effort, effort
from tracker.evaluation.datasets import Clip
from tracker.evaluation.methods import Method
from tracker.evaluation.protocols import Outcome, from_keyframes
from tracker.evaluation.results import Result, kept, read_outcome, recipe, write_boxes
from tracker.evaluation.tables import Efforts, Outcomes
from tracker.evaluation.trials import Trial, Variant, open_trial
from tracker.registry import TrackerChoice

Protocol = Callable[[Trial, Method, Tracker | None], Result]


@dataclass(frozen=True)
class Experiment:
    methods: Sequence[Method]
    variant: Variant = field(default_factory=Variant)
    # With one, each result is kept there as soon as it is made, and none is made twice.
    folder: Path | None = None
    create: Callable[[TrackerChoice], Tracker] = TrackerChoice.create

    def outcomes(
        self, clips: Iterable[Clip], every: int = 0, others: Mapping[str, Path] | None = None
    ) -> Outcomes:
        """From a box on every Nth frame, or with 0 on the first. `others` are folders of result files."""
        others = others or {}
        found: dict[str, dict[Clip, Outcome]] = {
            name: {} for name in (*(m.name for m in self.methods), *others)
        }
        for clip in clips:
            with open_trial(clip, self.variant) as trial:
                for name, folder in others.items():
                    found[name][clip] = read_outcome(folder, clip, trial, every)
                for method in self.methods:
                    protocol = partial(from_keyframes, every=every)
                    outcome = found[method.name][clip] = self._result(
                        clip, trial, method, Outcome, protocol, every
                    )
                    if self.folder is not None:
                        write_boxes(outcome, self.folder / "boxes" / method.name / f"{clip.name}.csv")
        return found

    def efforts(self, clips: Iterable[Clip]) -> Efforts:
        found: dict[str, dict[Clip, Effort]] = {method.name: {} for method in self.methods}
        for clip in clips:
            with open_trial(clip, self.variant) as trial:
                for method in self.methods:
                    found[method.name][clip] = self._result(clip, trial, method, Effort, effort, "analyst")
        return found

    def _result(
        self,
        clip: Clip,
        trial: Trial,
        method: Method,
        kind: type[Result],
        protocol: Protocol[Result],
        key: object,
    ) -> Result:
        def compute() -> Result:
            # A new tracker for each clip, so that no result depends on the clips before it.
            return protocol(trial, method, None if method.choice is None else self.create(method.choice))

        if self.folder is None:
            return compute()
        name = f"{clip.name}-{recipe(trial, method, key)}.npz"
        return kept(self.folder / "runs" / method.name / name, kind, compute)
