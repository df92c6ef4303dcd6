"""ResNet-18 up to its third layer, read from a safetensors file with torchvision's names."""

import hashlib
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from tracker.errors import UserError
from tracker.features.base import Geometry, Layer
from tracker.features.convolution import Convolution

CHANNELS = (64, 128, 256)
# Of the second layer, whose cell (i, j) is centred on pixel (8i, 8j).
STRIDE = 8

_IMAGENET_MEAN = (123.675, 116.28, 103.53)
_IMAGENET_DEVIATION = (58.395, 57.12, 57.375)


class ResNetTrunk:
    geometry = Geometry(box=40, stride=STRIDE, origin=0.5, base=STRIDE, border=2)
    layers: tuple[Layer, ...] = (
        Layer("ResNet layer 1", CHANNELS[0], reduced=4, cells=5),
        Layer("ResNet layer 2", CHANNELS[1], reduced=14, cells=5),
        Layer("ResNet layer 3", CHANNELS[2], reduced=32, cells=3, spacing=2),
    )

    def __init__(self, path: Path, device: torch.device) -> None:
        self.device = device
        try:
            self._tensors = load_file(path)
            self._stem = self._folded("conv1", "bn1", (64, 3), stride=2)
            self._blocks = [[self._block(layer, block) for block in (0, 1)] for layer in (1, 2, 3)]
        except (SafetensorError, KeyError, ValueError) as error:
            raise UserError(f"{path} does not hold ResNet-18 weights in safetensors format.") from error
        # Half precision, so that a half-precision copy of the weights counts as the same.
        stem = self._tensors["conv1.weight"].half().numpy()
        self.identity = hashlib.sha256(stem.tobytes()).hexdigest()[:16]
        del self._tensors
        self._mean = torch.tensor(_IMAGENET_MEAN, device=device)
        self._deviation = torch.tensor(_IMAGENET_DEVIATION, device=device)

    def __call__(self, crops: Tensor) -> list[Tensor]:
        """From uint8 crops, B x H x W x 3, the three layers' maps, each cell scaled to a mean square of 1.

        The first layer is pooled to the second's stride; the third has twice that stride.
        """
        if len(crops) > 1 and self.device.type == "cpu":
            # A CPU gains nothing from a batch here, and each new size of one has the weights laid out again.
            return [torch.cat(each) for each in zip(*map(self, crops.split(1)), strict=True)]
        maps = ((crops - self._mean) / self._deviation).permute(0, 3, 1, 2)
        maps = functional.max_pool2d(self._stem(maps), 3, 2, 1)
        outputs = []
        for layer in self._blocks:
            for first, second, shortcut in layer:
                maps = second(first(maps)).add_(shortcut(maps) if shortcut else maps).relu_()
            outputs.append(maps)
        outputs[0] = functional.avg_pool2d(outputs[0], 3, 2, 1, count_include_pad=False)
        return [maps * maps.square().mean(1, keepdim=True).add_(1e-6).rsqrt_() for maps in outputs]

    def _block(self, layer: int, block: int) -> tuple[Convolution, Convolution, Convolution | None]:
        name, width = f"layer{layer}.{block}.", CHANNELS[layer - 1]
        step = 2 if layer > 1 and block == 0 else 1
        shape = width, width // step
        return (
            self._folded(name + "conv1", name + "bn1", shape, stride=step),
            self._folded(name + "conv2", name + "bn2", (width, width), relu=False),
            self._folded(name + "downsample.0", name + "downsample.1", shape, 2, False)
            if step == 2
            else None,
        )

    def _folded(
        self, conv: str, norm: str, shape: tuple[int, int], stride: int = 1, relu: bool = True
    ) -> Convolution:
        """A convolution with the batch norm that follows it folded in."""
        weight = self._tensors[f"{conv}.weight"].to(self.device, torch.float32)
        if weight.shape[:2] != shape:
            raise ValueError(f"{conv} has another shape")
        gain, shift, mean, variance = (
            self._tensors[f"{norm}.{part}"].to(self.device, torch.float32)
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain * (variance + 1e-5).rsqrt()
        return Convolution(weight * gain[:, None, None, None], shift - mean * gain, stride, relu=relu)
