"""ELDA's features: histograms of oriented gradients, 8 x 8 x 36 values for a 64 px window."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from tracker.features.base import Geometry, Layer

_CELL = 8
_ORIENTATIONS = 9
_CLIP = 0.2


class Hog:
    """Cells overlap by half, so that windows lie 4 px apart: cell (i, j) is centred on (4i, 4j)."""

    geometry = Geometry(box=64, stride=_CELL // 2, origin=0, base=0, border=8)
    layers: tuple[Layer, ...] = (Layer("HOG", 4 * _ORIENTATIONS, reduced=None, cells=8, spacing=2),)
    identity = "hog"

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self._grey = torch.tensor([0.299, 0.587, 0.114], device=device) / 255

    def __call__(self, crops: Tensor) -> list[Tensor]:
        return [block_normalised(cell_histograms(crops.float() @ self._grey))]


def cell_histograms(grey: Tensor) -> Tensor:
    """B x 9 x rows x columns. Each pixel's gradient is shared between the two nearest orientations."""
    down, across = torch.gradient(grey, dim=(1, 2))
    magnitude = torch.hypot(across, down)[..., None]
    angle = (torch.atan2(down, across) * (_ORIENTATIONS / math.pi) + 2 * _ORIENTATIONS)[..., None]
    lower, share = angle.long(), angle.frac()
    votes = grey.new_zeros(*grey.shape, _ORIENTATIONS)
    votes.scatter_(3, lower % _ORIENTATIONS, magnitude * (1 - share))
    votes.scatter_(3, (lower + 1) % _ORIENTATIONS, magnitude * share)
    # Two means in turn share each vote with the neighbouring cells, so that shifts act smoothly.
    halves = functional.avg_pool2d(votes.permute(0, 3, 1, 2), _CELL // 2)
    halves = functional.avg_pool2d(halves, 2, 1, 1, count_include_pad=False)
    return functional.avg_pool2d(halves, 3, 1, 1, count_include_pad=False)


def block_normalised(histograms: Tensor) -> Tensor:
    """Each histogram divided by the length of each of the four 2 x 2 blocks that hold it, and clipped."""
    energy = functional.pad(histograms.square().sum(1, keepdim=True), (2, 2, 2, 2), mode="replicate")
    gain = (sum(_corners(energy), energy.new_tensor(1e-6))).rsqrt()
    return torch.cat([histograms * each for each in _corners(gain)], 1).clamp(max=_CLIP)


def _corners(maps: Tensor) -> tuple[Tensor, ...]:
    """The maps shifted to each corner of a block, whose cells are two places apart."""
    return maps[:, :, :-2, :-2], maps[:, :, :-2, 2:], maps[:, :, 2:, :-2], maps[:, :, 2:, 2:]
