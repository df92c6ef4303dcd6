"""The refiner: from the trunk's maps and a few views of the object, a box and its quality at every cell."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tracker.features.base import doubled
from tracker.features.resnet import CHANNELS, STRIDE

WIDTH = 48
# A view is sampled on a grid across its box: the second and the last but one lines lie on the edges.
_SIDE = 8
_SPAN = 0.7
# The distance to an edge, in crop pixels, that an output of zero stands for.
_UNIT = 20.0


class Attention(nn.Module):
    """Each cell reads what the most alike points of the views say about where they lie in the box."""

    def __init__(self) -> None:
        super().__init__()
        self.key = nn.Linear(WIDTH, WIDTH, bias=False)
        self.value = nn.Linear(WIDTH, WIDTH, bias=False)
        self.query = nn.Linear(WIDTH, WIDTH, bias=False)
        # Starting as plain similarity spares most of the training.
        nn.init.eye_(self.key.weight)
        nn.init.eye_(self.query.weight)
        self.place_keys = nn.Parameter(torch.randn(_SIDE**2, WIDTH) * 0.05)
        self.place_values = nn.Parameter(_coordinates() @ torch.randn(5, WIDTH) * 0.4)

    def prepare(self, points: Tensor) -> Tensor:
        """Keys and values side by side."""
        keys = self.key(points) + self.place_keys
        return torch.cat([keys, self.value(points) + self.place_values], -1)

    def forward(self, cells: Tensor, prepared: Tensor) -> Tensor:
        keys, values = prepared.chunk(2, -1)
        return (self.query(cells) @ keys.mT * WIDTH**-0.5).softmax(-1) @ values


class Refiner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.inputs = nn.ModuleList(nn.Linear(channels, WIDTH) for channels in CHANNELS)
        self.attentions = nn.ModuleList(Attention() for _ in range(2))
        self.join = nn.Linear(3 * WIDTH, WIDTH)
        self.convolutions = nn.ModuleList(
            nn.Conv2d(WIDTH, WIDTH, 3, padding=dilation, dilation=dilation) for dilation in (1, 2, 1, 3, 1)
        )
        self.output = nn.Linear(WIDTH, 5)
        nn.init.normal_(self.output.weight, std=0.01)
        self.output.bias.data = torch.tensor([0, 0, 0, 0, -3.0])

    def embed(self, layers: list[Tensor]) -> Tensor:
        """B x rows x columns x WIDTH, from the trunk's three layers."""
        first, second, third = (
            linear(maps.permute(0, 2, 3, 1)) for linear, maps in zip(self.inputs, layers, strict=True)
        )
        third = doubled(third.permute(0, 3, 1, 2), layers[1].shape[2:]).permute(0, 2, 3, 1)
        return _normalised(first + second + third)

    def view(self, embedding: Tensor, edges: Tensor) -> Tensor:
        """What `forward` needs of the objects whose left, top, right and bottom in the crops are `edges`.

        Views are joined along the second axis.
        """
        last_cell = edges.new_tensor(embedding.shape[2:0:-1]) - 1
        centre, size = (edges[:, None, :2] + edges[:, None, 2:]) / 2, edges[:, None, 2:] - edges[:, None, :2]
        cells = (centre + size * _coordinates()[:, :2].to(edges) * _SPAN - 0.5) / STRIDE
        grid = (2 * cells / last_cell - 1)[:, None]
        points = functional.grid_sample(
            embedding.permute(0, 3, 1, 2), grid, padding_mode="border", align_corners=True
        )
        points = _normalised(points[:, :, 0].mT)
        return torch.cat([Attention.prepare(each, points) for each in self.attentions], -1)  # type: ignore[arg-type]

    def forward(self, embedding: Tensor, views: Tensor) -> tuple[Tensor, Tensor]:
        """For each cell the object's edges in the crop, and the logit of that box's true overlap."""
        early, late = views.chunk(2, -1)
        read = self.attentions[0](embedding.flatten(1, 2), early).view_as(embedding)
        cells = self.join(torch.cat([embedding, read, embedding * read], -1))
        for index, convolution in enumerate(self.convolutions):
            if index == 2:
                cells = cells + self.attentions[1](
                    (embedding + _normalised(cells)).flatten(1, 2), late
                ).view_as(cells)
            cells = cells + convolution(_normalised(cells).relu().permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        outputs = self.output(_normalised(cells))
        centres = cell_centres(embedding.shape[1:3], embedding.device)
        distances = _UNIT * (1 + outputs[..., :4])
        return torch.cat([centres - distances[..., :2], centres + distances[..., 2:]], -1), outputs[..., 4]


def cell_centres(grid: torch.Size, device: torch.device) -> Tensor:
    """rows x columns x 2: x and y in crop pixels."""
    steps = [torch.arange(count, device=device) * STRIDE + 0.5 for count in grid[::-1]]
    return torch.stack(torch.meshgrid(steps, indexing="xy"), -1)


def _normalised(cells: Tensor) -> Tensor:
    return functional.layer_norm(cells, (WIDTH,))


def _coordinates() -> Tensor:
    """For each point of a view: x and y from -1 to 1, their sizes, and the larger of those."""
    line = torch.linspace(-1, 1, _SIDE)
    points = torch.stack(torch.meshgrid(line, line, indexing="xy"), -1).flatten(0, 1)
    return torch.cat([points, 2 * points.abs() - 1, 4 * points.abs().amax(1, keepdim=True) - 3], 1)
