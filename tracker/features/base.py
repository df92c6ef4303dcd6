"""Two-step features: maps once over the search region, then every window from the maps."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Layer:
    """A window takes `cells` x `cells` cells, `spacing` apart, of this layer's maps."""

    name: str
    channels: int
    # How many channels are left after projection; None to keep them as they are.
    reduced: int | None
    cells: int
    spacing: int = 1

    @property
    def dimensions(self) -> int:
        return (self.reduced or self.channels) * self.cells**2


@dataclass(frozen=True)
class Geometry:
    """How a grid of windows lies on a crop in which the object is a square of `box` pixels."""

    box: int
    stride: int
    # Where the first window is centred, and the side of a crop that holds only that one.
    origin: float
    base: int
    # The windows this near the grid's edge reach past the crop.
    border: int

    @property
    def cells_a_box(self) -> float:
        return self.box / self.stride


class Extractor(Protocol):
    device: torch.device
    layers: tuple[Layer, ...]
    geometry: Geometry
    # Tells one set of weights from another, since projections and backgrounds fit only one.
    identity: str

    def __call__(self, crops: Tensor) -> list[Tensor]:
        """Step 1 of Algorithm 1: from uint8 crops, B x H x W x 3, each layer's maps, B x C x rows x columns.

        The first layer's grid is the grid of windows; later layers may have twice its stride.
        """


@dataclass(frozen=True)
class Projection:
    """Takes a layer's cells to `cells @ basis + shift`."""

    basis: Tensor
    shift: Tensor

    def __call__(self, maps: Tensor) -> Tensor:
        return functional.linear(maps.permute(0, 2, 3, 1), self.basis.T, self.shift).permute(0, 3, 1, 2)


def random_projection(layer: Layer, device: torch.device, seed: int) -> Projection:
    """For features that no projection was fitted to. It keeps distances about as they are."""
    if layer.reduced is None:
        return Projection(
            torch.eye(layer.channels, device=device), torch.zeros(layer.channels, device=device)
        )
    basis = torch.randn(layer.channels, layer.reduced, generator=torch.Generator().manual_seed(seed))
    return Projection(basis.to(device) / layer.channels**0.5, torch.zeros(layer.reduced, device=device))


def all_windows(maps: list[Tensor], layers: tuple[Layer, ...]) -> Tensor:
    """Step 2 of Algorithm 1: the window at each cell, B x rows x columns x D, from projected maps."""
    count, _, rows, columns = maps[0].shape
    windows = maps[0].new_empty(count, rows, columns, sum(layer.dimensions for layer in layers))
    parts = windows.split([layer.dimensions for layer in layers], -1)
    for part, cells, layer in zip(parts, maps, layers, strict=True):
        if cells.shape[2:] != (rows, columns):
            cells = doubled(cells, (rows, columns))
        span = (layer.cells - 1) * layer.spacing + 1
        padded = functional.pad(cells.permute(0, 2, 3, 1), (0, 0, *(span // 2, (span - 1) // 2) * 2))
        spans = padded.unfold(1, span, 1).unfold(2, span, 1)[..., :: layer.spacing, :: layer.spacing]
        part.unflatten(-1, (layer.cells, layer.cells, -1)).copy_(spans.permute(0, 1, 2, 4, 5, 3))
    return windows


def doubled(maps: Tensor, size: tuple[int, ...]) -> Tensor:
    """Maps on a grid of half their stride: even cells coincide, and odd ones lie between."""
    if size[0] % 2 == 0 or size[1] % 2 == 0:
        maps = functional.pad(maps, (0, 1, 0, 1), mode="replicate")
    rows, columns = maps.shape[2:]
    maps = functional.interpolate(maps, (2 * rows - 1, 2 * columns - 1), mode="bilinear", align_corners=True)
    return maps[:, :, : size[0], : size[1]]
