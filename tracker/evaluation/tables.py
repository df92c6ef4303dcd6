"""The figures as Markdown tables, which read as well on a terminal."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from tracker.evaluation.analyst import GOAL, Effort
from tracker.evaluation.datasets import Clip
from tracker.evaluation.metrics import OVERLAP_THRESHOLDS, WRONG_BELOW
from tracker.evaluation.protocols import Outcome
from tracker.evaluation.scores import Score, by_attribute, by_group, score

# By the method's name, then by clip.
Outcomes = Mapping[str, Mapping[Clip, Outcome]]
Efforts = Mapping[str, Mapping[Clip, Effort]]

_OVERLAP_PLACES = (2, 4, 6, 8, 10, 12, 14, 16, 18)
_DISTANCES = (5, 10, 15, 20, 30, 40, 50)


def scores_on(outcomes: Outcomes, clips: Sequence[Clip]) -> dict[str, Score]:
    return {name: score(own[clip] for clip in clips) for name, own in outcomes.items()}


def score_tables(outcomes: Outcomes, clips: Sequence[Clip], every: int) -> list[str]:
    """The overall table, the one by benchmark if there are several, and then the rest."""
    overall = scores_on(outcomes, clips)
    names = sorted(overall, key=lambda name: overall[name].to_fix if every else -overall[name].auc)

    def by_method(title: str, header: Iterable[str], cells: Callable[[Score], Iterable[str | float]]) -> str:
        return _table(title, ["tracker", *header], [[name, *cells(overall[name])] for name in names])

    def by_subset(title: str, subsets: Mapping[str, Sequence[Clip]], figures: Sequence[str]) -> str:
        header = ["clips", *(f"{name} {figure}" for figure in figures for name in names)]
        rows: list[list[str | float]] = []
        for label, own in subsets.items():
            scores = scores_on(outcomes, own)
            cells = [getattr(scores[name], figure) for figure in figures for name in names]
            rows.append([f"{label} ({len(own)})" if len(own) > 1 else label, *cells])
        return _table(title, header, rows) if rows else ""

    main = ["to_fix", "auc"] if every else ["auc", "p20"]
    return [
        by_method(
            "Overall",
            ["auc", "p20", "to_fix", "caught", "frames/s"],
            lambda s: [s.auc, s.p20, s.to_fix, s.caught, _shown(s.frames_per_second, 1)],
        ),
        by_subset("By benchmark", by_group(clips), main),
        by_method(
            "Success: the share of frames with IoU over",
            (f"{OVERLAP_THRESHOLDS[place]:.1f}" for place in _OVERLAP_PLACES),
            lambda s: s.success[list(_OVERLAP_PLACES)],
        ),
        by_method(
            "Precision: the share of frames with the centre within",
            (f"{distance} px" for distance in _DISTANCES),
            lambda s: s.precision[list(_DISTANCES)],
        ),
        by_subset("By attribute", by_attribute(clips), main),
        by_subset("By clip", {clip.name: [clip] for clip in clips}, main),
    ]


def effort_tables(efforts: Efforts, clips: Sequence[Clip]) -> list[str]:
    def needed(title: str, subsets: Mapping[str, Sequence[Clip]]) -> str:
        rows = [
            [label, *(str(sum(own[clip].drawn[-1] for clip in subset)) for own in efforts.values())]
            for label, subset in subsets.items()
        ]
        return _table(title, ["clips", *efforts], rows) if rows else ""

    return [
        needed(f"Boxes drawn until {GOAL:.0%} of frames have IoU {WRONG_BELOW} or more", {"all": clips}),
        needed("By benchmark", by_group(clips)),
        needed("By clip", {clip.name: [clip] for clip in clips}),
    ]


def _shown(value: str | float, digits: int = 3) -> str:
    if isinstance(value, str):
        return value.replace("|", "\\|")
    return "-" if math.isnan(value) else f"{value:.{digits}f}"


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    cells = [[_shown(value) for value in row] for row in (header, *rows)]
    first, *widths = (max(2, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = (" | ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells)
    return "\n".join([f"## {title}", "", *(f"| {line} |" for line in lines)])
