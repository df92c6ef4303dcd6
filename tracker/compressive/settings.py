"""What users may change in Compressive Tracking. The paper's values are those of its authors' demo."""

from dataclasses import dataclass

from tracker.settings import setting

DENSE, COARSE_TO_FINE = "dense", "coarse-to-fine"


@dataclass(frozen=True)
class CompressiveSettings:
    features: int = setting(
        100,
        "Features, n",
        "How many random measurements describe a window. Each sums two to four rectangles.",
        limits=(1, 1000),
        paper=50,
    )
    search: str = setting(
        COARSE_TO_FINE,
        "Search",
        "Score every place, or every fourth and then every place near the best of those.",
        choices=(COARSE_TO_FINE, DENSE),
        paper=DENSE,
    )
    radius: int = setting(
        25,
        "Search radius, γ",
        "How far, in pixels, the object is looked for. Negatives come from up to 1.5 times as far.",
        limits=(8, 100),
        paper=25,
    )
    memory: float = setting(
        0.85,
        "Memory, λ",
        "The share of each Gaussian that is kept from frame to frame. At 1 nothing new is learned.",
        limits=(0, 1),
        paper=0.85,
    )
    positive_radius: int = 4
    negative_radius: int = 8
    negatives: int = 50
    coarse_step: int = 4
    fine_radius: int = 10


CT = CompressiveSettings()
