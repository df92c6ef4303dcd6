"""One frame in stages: for each, pictures of the tracker's state, a sentence and the paper's equation."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tracker.box import Box
from tracker.compressive.bayes import Gaussians, log_ratios
from tracker.lessons.figures import (
    Backdrop,
    Figure,
    claimed,
    component_figures,
    heat,
    levels_of,
    named_maps,
)
from tracker.snapshot import Floats, Measurements, Snapshot, Stages

_MOST_FIGURES = 24
_RED, _WHITE = (255, 80, 80), (255, 255, 255)

Telling = tuple[str, list[Figure]]


class Stage(NamedTuple):
    title: str
    # In TeX, with its place in the paper.
    equation: str
    source: str
    tell: Callable[[Snapshot, Stages], Telling]


def _region(snapshot: Snapshot, stages: Stages) -> Telling:
    region = stages.search_region
    return (
        f"The tracker looks only at these {region.w:.0f} × {region.h:.0f} pixels. "
        "Every window of the object's size within its search radius is a candidate.",
        [Figure(Backdrop(stages).picture)],
    )


def _features(snapshot: Snapshot, stages: Stages) -> Telling:
    each = _MOST_FIGURES // len(stages.features)
    return (
        "Feature maps are computed once for the whole region, and each window reads its vector from them. "
        "These are the first few, each on its own scale: bright is high.",
        [
            Figure(heat(channel)[..., :3], name.removeprefix("ResNet "))
            for name, maps in stages.features
            for channel in maps[:each]
        ],
    )


def _detectors(snapshot: Snapshot, stages: Stages) -> Telling:
    assert snapshot.maps
    named = named_maps(snapshot.maps)[1:][:_MOST_FIGURES]
    levels = levels_of(np.array([scores for _, scores in named]))
    return (
        "Each detector was made from one view of the object, set against the background, and scores every "
        f"window. All are on one scale, from {levels[0]:.2f} (dark) to {levels[1]:.2f} (bright).",
        [
            Figure(heat(scores, levels)[..., :3], name.removeprefix("Detector of ").removesuffix(" model"))
            for name, scores in named
        ],
    )


def _scores_on_picture(snapshot: Snapshot, stages: Stages) -> Backdrop:
    assert snapshot.maps
    return Backdrop(stages).tint(heat(snapshot.maps.ensemble), snapshot.maps.region)


def _ensemble(snapshot: Snapshot, stages: Stages) -> Telling:
    assert snapshot.models
    share = sum(model.weight for model in snapshot.models.long_term)
    return (
        f"The detectors' scores are added with weights: {share:.0%} for the boxes that were drawn, and the "
        "rest for the short-term models. Each score is shown at its window's centre.",
        [Figure(_scores_on_picture(snapshot, stages).picture)],
    )


def _peak(snapshot: Snapshot, stages: Stages) -> Telling:
    x, y = stages.peak
    result = (
        "The object had hardly changed, so the green box was carried by its pixels' motion alone. "
        f"The detectors' peak is the white dot at ({x:.0f}, {y:.0f}). "
        if stages.coasted
        else f"The chosen peak is the white dot at ({x:.0f}, {y:.0f}), and the green box is the result. "
    )
    return (
        f"{result}The confidence is {snapshot.confidence:.2f}, and the state is “{snapshot.status}”.",
        [Figure(_scores_on_picture(snapshot, stages).outline(snapshot.box).mark(x, y, _WHITE).picture)],
    )


def _negatives(snapshot: Snapshot, stages: Stages) -> Telling:
    backdrop = Backdrop(stages).outline(snapshot.box)
    windows = [Box(*window) for window in stages.negatives.tolist()]
    if not windows:
        return _no_learning(snapshot), [Figure(backdrop.picture)]
    for window in windows:
        backdrop.mark(*window.centre, _RED)
    return (
        f"{len(windows)} windows in a ring around the result are taken as background. "
        "The red dots are their centres, and one of them is outlined.",
        [Figure(backdrop.outline(windows[0], _RED, 2).picture)],
    )


def _no_learning(snapshot: Snapshot) -> str:
    if snapshot.status == "tracked":
        return "Nothing was learned on this frame: this tracker does not learn on every one."
    return f"Nothing was learned on this frame, because the tracker was {snapshot.status}."


def _models(snapshot: Snapshot, stages: Stages) -> Telling:
    assert snapshot.models
    models = snapshot.models
    news = "The result becomes a new detector." if stages.learned else _no_learning(snapshot)
    if models.threshold is None:
        rule = "Models are kept by age; the heaviest of those that scored this frame are shown."
    else:
        rule = (
            f"For this frame Algorithm 2 chose these {len(models.short_term)}, and rejected "
            f"{len(models.rejected)} that were nearer than {models.threshold:.2g} to a chosen one."
        )
    shown = (*models.long_term, *models.short_term)[:_MOST_FIGURES]
    return f"{news} {rule} Under each is its frame and weight.", [
        Figure(m.thumbnail, f"{m.frame}: {m.weight:.2f}") for m in shown
    ]


def _mixture(snapshot: Snapshot, stages: Stages) -> Telling:
    assert snapshot.mixture
    mixture = snapshot.mixture
    changes = (
        f"{old:.2f} → {new:.2f}" for old, new in zip(stages.weights_before, mixture.weights, strict=True)
    )
    claims = Backdrop(stages).tint(claimed(mixture), mixture.region).picture
    news = "Each negative joins its nearest component, and the weights move towards this frame's shares."
    return (
        f"{news if stages.learned else _no_learning(snapshot)} "
        "Under each component's patches is its weight, before and after.",
        [Figure(claims, "Who claims what"), *component_figures(mixture, changes)],
    )


def votes_of(state: Measurements) -> Floats:
    """Each feature's term of H(v) for the result, under the Gaussians as this frame left them."""
    return log_ratios(state.values, Gaussians(*state.positive.T), Gaussians(*state.negative.T))


def _classifier(snapshot: Snapshot, stages: Stages) -> Telling:
    return (
        "Each feature votes for object or background by the ratio of its two Gaussians, and the votes are "
        "added. Each score is shown at its window's centre; large cells are those of a coarse search.",
        [Figure(_scores_on_picture(snapshot, stages).picture)],
    )


def _gaussians(snapshot: Snapshot, stages: Stages) -> Telling:
    assert snapshot.measurements
    votes = votes_of(snapshot.measurements)
    news = (
        "The Gaussians move towards this frame's samples, right or wrong."
        if stages.learned
        else "λ is 1, so the Gaussians stay."
    )
    return (
        f"{news} Now {(votes > 0).sum()} of the {len(votes)} features take this window for the object.",
        [Figure(snapshot.measurements.patch)],
    )


EXEMPLAR_STAGES = (
    Stage("Search region", r"\|\,l(X) - l_{k-1}\| \leq R_d", "Section 4.1", _region),
    Stage("Features", r"X = \mathrm{window}(\mathrm{maps}(\mathrm{region}))", "Algorithm 1", _features),
    Stage(
        "Each detector",
        r"H_k(X) = \omega_k^T X, \quad \omega_k = \Sigma_k^{-1}(X_k^p - \mu_k)",
        "Equations 2 and 3",
        _detectors,
    ),
    Stage(
        "The ensemble", r"H^k(X) = \lambda_1 H_1(X) + \sum_{i=2}^k \lambda_i H_i(X)", "Equation 1", _ensemble
    ),
    Stage("The peak", r"X_k = \arg\max_X\, H^k(X)", "Algorithm 1, steps 3 and 4", _peak),
    Stage(
        "Negatives",
        r"5 < \|\,l(X) - l_k\| \leq 30",
        "Section 4.1; the settings may change the ring",
        _negatives,
    ),
    Stage(
        "Model update",
        r"dis_z = \sum_{i=1}^k (H_u(X_i) - H_z(X_i))^2 \geq \tau",
        "Equation 7, Algorithm 2",
        _models,
    ),
    Stage(
        "Mixture update",
        r"p_{k,c} = (1 - \alpha)\, p_{k-1,c} + \alpha\, n_c / n",
        "Equation 9, mended so that a weight can fall",
        _mixture,
    ),
)

COMPRESSIVE_STAGES = (
    Stage("Search region", r"D^\gamma = \{z : \|\,l(z) - l_{t-1}\| < \gamma\}", "Step 1", _region),
    Stage("Features", r"v = R\,x", "Step 1", _features),
    Stage(
        "The classifier",
        r"H(v) = \sum_{i=1}^n \log\dfrac{p(v_i \mid y=1)}{p(v_i \mid y=0)}",
        "Equation 4",
        _classifier,
    ),
    Stage("The peak", r"l_t = l(\arg\max_z\, H(v(z)))", "Step 2", _peak),
    Stage("Negatives", r"D^{\delta,\beta} = \{z : \delta < \|\,l(z) - l_t\| < \beta\}", "Step 3", _negatives),
    Stage(
        "Update",
        r"\mu_i \leftarrow \lambda\,\mu_i + (1 - \lambda)\, m_i",
        "Equation 6, for the means",
        _gaussians,
    ),
)


def stages_of(snapshot: Snapshot) -> tuple[Stage, ...]:
    """The snapshot must have been asked for all its parts."""
    return COMPRESSIVE_STAGES if snapshot.measurements else EXEMPLAR_STAGES
