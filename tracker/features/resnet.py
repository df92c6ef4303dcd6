"""ResNet-18 up to its third layer, read from a safetensors file with torchvision's names."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from tracker.errors import UserError
from tracker.features.base import Geometry, Layer
from tracker.features.convolution import BYTE, ByteConvolution, Convolution, is_quick_in_bytes

CHANNELS = (64, 128, 256)
# Of the second layer, whose cell (i, j) is centred on pixel (8i, 8j).
STRIDE = 8

_IMAGENET_MEAN = (123.675, 116.28, 103.53)
_IMAGENET_DEVIATION = (58.395, 57.12, 57.375)
# What lies beyond a crop's edge.
_GREY = 116
# A batch norm's output stays within this many deviations, and a sum of them within this many times that.
_DEVIATIONS, _SUMMED = 4.5, 1.25


class _Folded(NamedTuple):
    """A convolution with the batch norm that follows it folded in, and the most that they will give."""

    weight: Tensor
    bias: Tensor
    most: float


class ResNetTrunk:
    """The weights are scaled so that every map spans a byte. Scaling each cell at the end undoes that."""

    geometry = Geometry(box=40, stride=STRIDE, origin=0.5, base=STRIDE, border=2)
    layers: tuple[Layer, ...] = (
        Layer("ResNet layer 1", CHANNELS[0], reduced=4, cells=5),
        Layer("ResNet layer 2", CHANNELS[1], reduced=14, cells=5),
        Layer("ResNet layer 3", CHANNELS[2], reduced=32, cells=3, spacing=2),
    )

    def __init__(self, path: Path, device: torch.device) -> None:
        self.device = device
        self._kind = ByteConvolution if is_quick_in_bytes(device) else Convolution
        try:
            self._tensors = load_file(path)
            widest = self._folded("layer1.1.conv2", "layer1.1.bn2", (64, 64)).most
            self._unit = BYTE / (_SUMMED * widest)
            self._stem = self._first()
            self._blocks = [[self._block(layer, block) for block in (0, 1)] for layer in (1, 2, 3)]
        except (SafetensorError, KeyError, ValueError) as error:
            raise UserError(f"{path} does not hold ResNet-18 weights in safetensors format.") from error
        # Half precision, so that a half-precision copy of the weights counts as the same.
        stem = self._tensors["conv1.weight"].half().numpy()
        self.identity = hashlib.sha256(stem.tobytes()).hexdigest()[:16]
        del self._tensors

    def __call__(self, crops: Tensor) -> list[Tensor]:
        """From uint8 crops, B x H x W x 3, the three layers' maps, each cell scaled to a mean square of 1.

        The first layer is pooled to the second's stride; the third has twice that stride.
        """
        maps = _max_pooled(self._stem(crops.permute(0, 3, 1, 2)))
        outputs = []
        for layer in self._blocks:
            for first, second, shortcut in layer:
                maps = second(first(maps), shortcut(maps) if shortcut else maps)
            outputs.append(maps.float())
        outputs[0] = functional.avg_pool2d(outputs[0], 3, 2, 1, count_include_pad=False)
        return [maps * maps.square().mean(1, keepdim=True).add_(1e-3).rsqrt_() for maps in outputs]

    def _first(self) -> Convolution | ByteConvolution:
        weight, bias, _ = self._folded("conv1", "bn1", (64, 3))
        weight = weight / weight.new_tensor(_IMAGENET_DEVIATION)[:, None, None]
        bias = bias + weight.sum((2, 3)) @ (_GREY - weight.new_tensor(_IMAGENET_MEAN))
        return self._kind(weight * self._unit, bias * self._unit, 2, _GREY)

    def _block(self, layer: int, block: int) -> tuple:
        name, width, unit = f"layer{layer}.{block}.", CHANNELS[layer - 1], self._unit
        step = 2 if layer > 1 and block == 0 else 1
        first = self._folded(name + "conv1", name + "bn1", (width, width // step))
        second = self._folded(name + "conv2", name + "bn2", (width, width))
        inner, shortcut, lift = BYTE / first.most, None, 0
        if step == 2:
            # A byte has no sign, so the shortcut is lifted, and the sum lowered as much.
            lift = BYTE // 2
            weight, bias, _ = self._folded(name + "downsample.0", name + "downsample.1", (width, width // 2))
            shortcut = self._kind(weight, bias * unit + lift, step)
        return (
            self._kind(first.weight * (inner / unit), first.bias * inner, step),
            self._kind(second.weight * (unit / inner), second.bias * unit - lift, 1),
            shortcut,
        )

    def _folded(self, conv: str, norm: str, shape: tuple[int, int]) -> _Folded:
        weight = self._tensors[f"{conv}.weight"].to(self.device, torch.float32)
        if weight.shape[:2] != shape:
            raise ValueError(f"{conv} has another shape")
        gain, shift, mean, variance = (
            self._tensors[f"{norm}.{part}"].to(self.device, torch.float32)
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        most = float((shift + _DEVIATIONS * gain.abs()).max())
        gain = gain * (variance + 1e-5).rsqrt()
        return _Folded(weight * gain[:, None, None, None], shift - mean * gain, most)


def _max_pooled(maps: Tensor) -> Tensor:
    """3 x 3 at stride 2, of values from 0 up. torch's own refuses bytes."""
    cells = functional.pad(maps.permute(0, 2, 3, 1), (0, 0, 1, 1, 1, 1))
    cells = cells[:, :-2:2].maximum(cells[:, 1:-1:2]).maximum(cells[:, 2::2])
    return cells[:, :, :-2:2].maximum(cells[:, :, 1:-1:2]).maximum(cells[:, :, 2::2]).permute(0, 3, 1, 2)
