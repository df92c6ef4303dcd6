"""Teaching the refiner on generated scenes, with the trunk fixed."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from tracker.features.base import Extractor
from tracker.features.resnet import CHANNELS, STRIDE
from tracker.progress import Progress
from tracker.refiner.network import Refiner, cell_centres
from tracker.refiner.synthetic import CROP, VIEWS, SceneMaker

_SCENES_A_STEP = 6
_LEARNING_RATE = 4e-3
# Features are kept in a byte each; this covers nearly all of their range.
_LEVELS_A_UNIT = 28.0


@dataclass(frozen=True)
class Examples:
    """Scenes x views x the rest. The layers are channels-last bytes."""

    layers: list[Tensor]
    edges: Tensor
    visible: Tensor


@torch.no_grad()
def make_examples(maker: SceneMaker, trunk: Extractor, count: int, progress: Progress) -> Examples:
    sides = CROP // STRIDE, CROP // STRIDE, (CROP // STRIDE + 1) // 2
    layers = [
        torch.empty(count, VIEWS, side, side, channels, dtype=torch.uint8)
        for side, channels in zip(sides, CHANNELS, strict=True)
    ]
    examples = Examples(layers, torch.empty(count, VIEWS, 4), torch.empty(count, VIEWS))
    for index in range(count):
        scene = maker.scene()
        for kept, maps in zip(layers, trunk(torch.from_numpy(scene.crops).to(trunk.device)), strict=True):
            kept[index] = (maps.permute(0, 2, 3, 1) * _LEVELS_A_UNIT).round().clamp(max=255)
        examples.edges[index] = torch.from_numpy(scene.edges)
        examples.visible[index] = torch.from_numpy(scene.visible)
        progress(index + 1, count)
    return examples


def train(refiner: Refiner, examples: Examples, steps: int) -> Iterator[float]:
    """Yields each step's mean overlap."""
    optimiser = torch.optim.AdamW(refiner.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, steps + 1, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(steps):
        loss, overlap = scene_loss(
            refiner, examples, torch.randint(len(examples.edges), (_SCENES_A_STEP,)), 1 + (step % 3 == 0)
        )
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(refiner.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        yield overlap


def scene_loss(
    refiner: Refiner, examples: Examples, scenes: Tensor, given_views: int = 1
) -> tuple[Tensor, float]:
    """Every view is searched, given other views of the same scene with their boxes."""
    device = refiner.output.weight.device
    layers = [
        kept[scenes].flatten(0, 1).to(device).permute(0, 3, 1, 2) / _LEVELS_A_UNIT for kept in examples.layers
    ]
    truth, visible = examples.edges[scenes].flatten(0, 1).to(device), examples.visible[scenes].to(device)
    embedding = refiner.embed(layers)

    # A drawn box is in the middle of its crop, and seldom hidden.
    inside = ((truth > 0) & (truth < CROP)).all(1).view_as(visible)
    usable = (((visible > 0.7) & inside)[:, None] + 1e-3) * (1 - torch.eye(VIEWS, device=device))
    first_view = (torch.arange(len(scenes), device=device) * VIEWS).repeat_interleave(VIEWS)
    given = first_view[:, None] + torch.multinomial(usable.flatten(0, 1), given_views)
    views = refiner.view(embedding, truth)
    edges, logits = refiner(embedding, views[given].flatten(1, 2))

    truth, visible = truth[:, None, None], visible.flatten()[:, None, None]
    size = truth[..., 2:] - truth[..., :2]
    offset = (cell_centres(logits.shape[1:], device) - truth[..., :2]) / size - 0.5
    distance = offset.square().sum(-1)
    counted = torch.exp(-distance / (2 * 0.22**2)) * (visible > 0.3)
    counted = counted / counted.sum()
    overlap = _overlap(edges, truth)
    error = ((edges - truth).abs() / size.repeat(1, 1, 1, 2)).mean(-1)
    box_loss = (counted * (1 - overlap + 2 * error)).sum()

    quality = torch.exp(-distance / (2 * 0.17**2)) * overlap.detach() * (visible / 0.6).clamp(max=1)
    quality_loss = functional.binary_cross_entropy_with_logits(logits, quality, reduction="sum") / len(truth)
    return 4 * box_loss + 0.12 * quality_loss, float((counted * overlap.detach()).sum())


def _overlap(first: Tensor, second: Tensor) -> Tensor:
    sides = torch.minimum(first[..., 2:], second[..., 2:]) - torch.maximum(first[..., :2], second[..., :2])
    common = sides.clamp(min=0).prod(-1)
    areas = [(edges[..., 2:] - edges[..., :2]).clamp(min=0).prod(-1) for edges in (first, second)]
    return common / (areas[0] + areas[1] - common)
