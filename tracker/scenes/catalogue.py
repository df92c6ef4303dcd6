"""The scenes. In each, the object is the balloon with the red, yellow and teal zigzags."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from tracker.scenes.landscape import DUSK, MORNING
from tracker.scenes.scene import Actor, Pose, Scene
from tracker.scenes.sprites import DISTANT, FESTIVE, LOOK_ALIKE, balloon, cloud, fir

Path = Callable[[int], Pose]


def _between(keys: Mapping[int, tuple[float, ...]], frame: int) -> tuple[float, ...]:
    return tuple(float(np.interp(frame, list(keys), values)) for values in zip(*keys.values(), strict=True))


def _floating(keys: Mapping[int, tuple[float, ...]], phase: float = 0.0) -> Path:
    """A path through poses given by frame, with a gentle bob."""

    def pose(frame: int) -> Pose:
        plain = Pose(*_between(keys, frame))
        return plain._replace(y=plain.y + 0.012 * math.sin(frame / 11 + phase))

    return pose


def _hero(keys: Mapping[int, tuple[float, ...]]) -> Actor:
    return Actor(partial(balloon, FESTIVE), _floating(keys))


def _look_alike(keys: Mapping[int, tuple[float, ...]]) -> Actor:
    return Actor(partial(balloon, LOOK_ALIKE, 0.5), _floating(keys, phase=2))


def _fir(x: float, size: float, seed: int = 1) -> Actor:
    return Actor(partial(fir, seed), lambda frame: Pose(x, 1.02 - size / 2, size))


def _darting(frame: int) -> Pose:
    """Swings that quicken until a step is longer than the papers' search radius."""
    angle = 0.02 * frame + 0.0008 * frame**2
    return Pose(0.5 + 0.36 * math.sin(angle), 0.42 + 0.12 * math.sin(angle / 2), 0.22)


def _flapping(frame: int) -> Pose:
    strength = min(frame / 60, 1)
    stretch, turn = 1 + 0.3 * strength * math.sin(frame / 9), 28 * strength * math.sin(frame / 14)
    return Pose(0.2 + frame / 250, 0.45, 0.26, stretch, turn, 0.16 * strength)


def _cut(frame: int) -> Pose:
    return Pose(0.25 + frame / 400, 0.4, 0.22) if frame < 60 else Pose(-0.5, 0.4, 0.22)


_DEMO = Scene(
    "Demo",
    "A balloon passes behind a tree, meets a look-alike and comes closer.",
    _hero({0: (0.14, 0.50, 0.20), 90: (0.46, 0.40, 0.21), 150: (0.64, 0.38, 0.27), 209: (0.78, 0.42, 0.36)}),
    behind=(
        Actor(partial(balloon, DISTANT, 0), _floating({0: (0.52, 0.17, 0.07), 209: (0.58, 0.12, 0.07)}, 4)),
        _look_alike({0: (0.88, 0.20, 0.18), 209: (0.44, 0.30, 0.20)}),
    ),
    in_front=(_fir(0.34, 0.76), _fir(0.03, 0.42, 2), _fir(0.965, 0.5, 2)),
    length=210,
    width=960,
    height=540,
)

LESSONS = {
    "occlusion": Scene(
        "Occlusion",
        "A cloud hides the balloon, and then lets it go.",
        _hero({0: (0.25, 0.42, 0.22), 149: (0.62, 0.40, 0.22)}),
        in_front=(Actor(partial(cloud, 3), _floating({0: (0.85, 0.38, 0.42), 149: (0.02, 0.38, 0.42)})),),
    ),
    "look-alike": Scene(
        "Look-alike",
        "A balloon of almost the same pattern crosses in front.",
        _hero({0: (0.25, 0.42, 0.22), 149: (0.75, 0.42, 0.22)}),
        in_front=(_look_alike({0: (0.75, 0.52, 0.22), 149: (0.25, 0.46, 0.22)}),),
    ),
    "lighting": Scene(
        "Lighting",
        "Night falls within a second, and the day comes back.",
        _hero({0: (0.2, 0.5, 0.22), 149: (0.8, 0.42, 0.22)}),
        light=partial(
            _between, {40: (1, 1, 1), 55: (0.22, 0.25, 0.4), 95: (0.22, 0.25, 0.4), 110: (1.25, 1.1, 0.95)}
        ),
    ),
    "size": Scene(
        "Size",
        "The balloon comes closer until it is three times as tall.",
        _hero({0: (0.3, 0.45, 0.16), 149: (0.62, 0.45, 0.48)}),
    ),
    "deformation": Scene(
        "Deformation",
        "A gale bends, squeezes and tilts the balloon.",
        Actor(partial(balloon, FESTIVE), _flapping),
    ),
    "fast-motion": Scene(
        "Fast motion",
        "The balloon swings ever faster, until it outruns the search.",
        Actor(partial(balloon, FESTIVE), _darting),
    ),
}

SCENES = {
    "demo": _DEMO,
    **LESSONS,
    "leaves": Scene(
        "Leaves and returns",
        "The balloon leaves on the right and returns at the top left, while a look-alike stays.",
        _hero(
            {
                0: (0.7, 0.45, 0.22),
                50: (1.12, 0.45, 0.22),
                51: (1.12, -0.3, 0.22),
                80: (0.2, -0.2, 0.22),
                115: (0.24, 0.35, 0.22),
                149: (0.34, 0.42, 0.22),
            }
        ),
        behind=(_look_alike({0: (0.5, 0.3, 0.22), 149: (0.72, 0.5, 0.22)}),),
    ),
    "cut": Scene(
        "Scene cut",
        "On frame 60 the film cuts to another valley, where another balloon is in the same place.",
        Actor(partial(balloon, FESTIVE), _cut),
        behind=(
            Actor(
                partial(balloon, DISTANT, 0), lambda frame: Pose(0.41 if frame >= 60 else -0.5, 0.42, 0.22)
            ),
        ),
        length=100,
        backdrop=lambda frame: (7, MORNING) if frame < 60 else (12, DUSK),
    ),
}
