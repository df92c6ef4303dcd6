"""The parts of the one exemplar tracker, and the named trackers that they make."""

from dataclasses import dataclass, replace

from tracker.settings import setting


@dataclass(frozen=True)
class ExemplarSettings:
    features: str = setting(
        "resnet18",
        "Features",
        "What describes a window. The paper's VGG-F is a large download and slow without a GPU.",
        choices=("resnet18", "hog", "vgg-f"),
    )
    select: bool = setting(
        True,
        "Select models",
        "Choose the short-term models by Algorithm 2. Off, every remembered model counts, as in ELDA.",
        paper=True,
    )
    candidates: int = setting(
        100,
        "Candidates, M",
        "How many of the best-scoring models Algorithm 2 considers.",
        limits=(1, 500),
        paper=100,
    )
    models: int = setting(
        20, "Models, L", "The most short-term models that Algorithm 2 selects.", limits=(1, 100), paper=20
    )
    tau: float = setting(
        0.3,
        "Least distance, τ",
        "A candidate nearer than this to a selected model is rejected. Unrelated models are 2 apart.",
        limits=(0, 4),
        paper=0.3,
    )
    memory: int = setting(
        60, "Memory", "How many past results are kept as short-term models.", limits=(1, 2000)
    )
    long_term_weight: float = setting(
        0.35,
        "Long-term weight",
        "The share of the drawn boxes in equation 1. More resists drift; less follows change.",
        limits=(0, 1),
    )
    components: int = setting(
        7, "Components, C", "Gaussians in the background mixture. ELDA has one.", limits=(1, 16), paper=7
    )
    alpha: float = setting(
        0.7,
        "Mixture rate, α",
        "How fast the mixture's weights follow each frame's negatives.",
        limits=(0, 1),
        paper=0.7,
    )
    radius: int = setting(
        0,
        "Search radius",
        "How far to search, in pixels. At 0 it goes with the object's size.",
        limits=(0, 200),
        paper=30,
    )
    reach: float = setting(
        1.2, "Reach", "How far to search, in boxes, when the radius is 0.", limits=(0.4, 3)
    )
    subcell: bool = setting(
        True,
        "Finer than a cell",
        "Interpolate the peak between windows, when the box is not fitted.",
        paper=False,
    )
    refine: bool = setting(
        True,
        "Fit the box",
        "Let a small network set the box's edges, so that size and aspect change. It needs ResNet-18.",
        paper=False,
    )
    motion: bool = setting(
        True, "Predict motion", "Search where the object is heading, and prefer that place.", paper=False
    )
    cautious: bool = setting(
        True,
        "Stop learning when unsure",
        "Report uncertain and lost frames, and learn nothing from them.",
        paper=False,
    )
    recover: bool = setting(
        True, "Search wider when unsure", "Look farther and farther for a lost object.", paper=False
    )
    coast: int = setting(
        3,
        "Frames to coast",
        "While the object hardly changes, its pixels carry the box for up to this many frames in a row.",
        limits=(0, 10),
        paper=0,
    )
    steady: float = setting(
        0.8,
        "Steadiness to coast",
        "The share of the box's pixels that must move as one for it to coast.",
        limits=(0.1, 1),
    )

    # Added to the covariance's diagonal, as a share of the offline background's mean variance.
    ridge: float = 2.0
    # How many samples the offline background weighs against the online ones.
    offline_count: int = 2000
    negatives: int = 24
    # A short-term model's weight is divided by 1 + `ageing` x its age in frames.
    ageing: float = 0.3
    # Frames between learning steps, and between factorings of the covariance.
    learn_every: int = 2
    refresh_every: int = 20


ECT = ExemplarSettings()
ECT_PAPER = ExemplarSettings(
    memory=500,
    radius=30,
    refine=False,
    motion=False,
    cautious=False,
    recover=False,
    coast=0,
    learn_every=1,
    refresh_every=50,
    offline_count=50_000,
    ridge=0.7,
    ageing=0.1,
)
ECT_OM = replace(ECT_PAPER, select=False)
ECT_BM = replace(ECT_PAPER, components=1)
ELDA_CNN = replace(ECT_PAPER, select=False, components=1, ageing=0.02, long_term_weight=0.08)
ELDA = replace(ELDA_CNN, features="hog", ridge=2.0, offline_count=5000)
