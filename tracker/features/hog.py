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
    geometry = Geometry(box=64, stride=_CELL, origin=0, base=_CELL, border=4)
    layers: tuple[Layer, ...] = (Layer("HOG", 4 * _ORIENTATIONS, reduced=None, cells=8),)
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
    # A mean over 2 x 2 half cells more shares votes with neighbouring cells, so that shifts act smoothly.
    halves = functional.avg_pool2d(votes.permute(0, 3, 1, 2), _CELL // 2)
    halves = functional.avg_pool2d(halves, 2, 1, 1, count_include_pad=False)
    return functional.avg_pool2d(halves, 3, 2)


def block_normalised(histograms: Tensor) -> Tensor:
    """Each histogram four times: divided by the energy of each 2 x 2 block that holds its cell, and clipped."""
    energy = functional.pad(histograms.square().sum(1, keepdim=True), (1, 1, 1, 1), mode="replicate")
    gain = (4 * functional.avg_pool2d(energy, 2, 1) + 1e-6).rsqrt()
    gains = gain[:, :, :-1, :-1], gain[:, :, :-1, 1:], gain[:, :, 1:, :-1], gain[:, :, 1:, 1:]
    return torch.cat([histograms * each for each in gains], 1).clamp(max=_CLIP)
