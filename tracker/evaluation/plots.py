"""The benchmarks' plots, as PNG files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tracker.evaluation.analyst import GOAL
from tracker.evaluation.datasets import ATTRIBUTES, Clip
from tracker.evaluation.metrics import DISTANCE_THRESHOLDS, OVERLAP_THRESHOLDS, WRONG_BELOW, Floats
from tracker.evaluation.scores import PRECISION_PIXELS, by_attribute
from tracker.evaluation.tables import Efforts, Outcomes, scores_on

_DASHES = ("-", "--", "-.", ":")


def plot_scores(outcomes: Outcomes, clips: Sequence[Clip], setting: str, folder: Path) -> None:
    """A success and a precision plot of all clips, and of those with each attribute."""
    for attribute, own in {"": clips, **by_attribute(clips)}.items():
        scores = scores_on(outcomes, own)
        title = f"{ATTRIBUTES.get(attribute, 'all clips')} ({len(own)})\n{setting}"
        ending = f"-{attribute}.png" if attribute else ".png"
        axes = _axes(f"Success: {title}", "Overlap threshold (IoU)", "Share of frames over it")
        _ranked(axes, OVERLAP_THRESHOLDS, {name: (s.success, s.auc) for name, s in scores.items()})
        axes.legend(title="Area under curve", loc="best")
        _save(axes, folder / f"success{ending}")
        axes = _axes(f"Precision: {title}", "Location error threshold (px)", "Share of frames within it")
        _ranked(axes, DISTANCE_THRESHOLDS, {name: (s.precision, s.p20) for name, s in scores.items()})
        axes.legend(title=f"At {PRECISION_PIXELS} px", loc="best")
        _save(axes, folder / f"precision{ending}")


def plot_efforts(efforts: Efforts, clips: Sequence[Clip], setting: str, folder: Path) -> None:
    """Quality against boxes drawn. A clip stays as it is once it has met the goal."""
    axes = _axes(
        f"Quality against boxes drawn: all clips ({len(clips)})\n{setting}",
        "Boxes drawn for a clip, on average",
        f"Frames with IoU {WRONG_BELOW} or more, mean over clips",
    )
    totals = {name: sum(own[clip].drawn[-1] for clip in clips) for name, own in efforts.items()}
    for name in sorted(totals, key=totals.__getitem__):
        own = [efforts[name][clip] for clip in clips]
        allowed = np.unique(np.concatenate([each.drawn for each in own]))
        drawn = np.mean([np.minimum(allowed, each.drawn[-1]) for each in own], 0)
        right = np.mean([np.interp(allowed, each.drawn, each.right) for each in own], 0)
        label = f"{_plain(name)} [{totals[name]}]"
        axes.plot(drawn, right, label=label, marker="o", markevery=[-1], **_style(list(efforts).index(name)))
    axes.axhline(GOAL, color="0.4", linewidth=0.8, linestyle=":")
    axes.set_xlim(left=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(title=f"Boxes in all to reach {GOAL:.0%}", loc="lower right")
    _save(axes, folder / "analyst.png")


def _axes(title: str, across: str, up: str) -> Axes:
    axes = Figure((6, 4.5), dpi=150).add_axes((0.12, 0.11, 0.85, 0.77))
    axes.set(title=title, xlabel=across, ylabel=up, ylim=(0, 1.01))
    axes.grid(alpha=0.3)
    return axes


def _ranked(axes: Axes, thresholds: Floats, curves: Mapping[str, tuple[Floats, float]]) -> None:
    """Draw the best first, so that it heads the legend. A method keeps its colour from plot to plot."""
    for name in sorted(curves, key=lambda name: -curves[name][1]):
        curve, figure = curves[name]
        axes.plot(
            thresholds, curve, label=f"{_plain(name)} [{figure:.3f}]", **_style(list(curves).index(name))
        )
    axes.set_xlim(thresholds[0], thresholds[-1])


def _style(place: int) -> dict[str, Any]:
    return {"color": f"C{place % 10}", "linestyle": _DASHES[place % len(_DASHES)], "linewidth": 2}


def _plain(name: str) -> str:
    """Matplotlib reads dollars as mathematics, and hides a label that starts with an underscore."""
    return name.replace("$", r"\$").lstrip("_")


def _save(axes: Axes, path: Path) -> None:
    cast(Figure, axes.figure).savefig(path)
