"""Convolutions with fixed weights: in floats on any device, and in bytes where that is twice as fast.

Both keep the picture's size, apart from their stride, and work on channels-last maps. They take a
grey of `zero` as nothing, and give no value under 0.
"""

import torch
from torch import Tensor
from torch.nn import functional

BYTE = 255


def is_quick_in_bytes(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )


class Convolution:
    def __init__(self, weight: Tensor, bias: Tensor, stride: int, zero: int = 0) -> None:
        self._weight = weight.contiguous(memory_format=torch.channels_last)
        self._bias, self._stride, self._zero = bias, stride, float(zero)

    def __call__(self, maps: Tensor, plus: Tensor | None = None) -> Tensor:
        maps = maps - self._zero if self._zero else maps
        maps = functional.conv2d(maps, self._weight, self._bias, self._stride, self._weight.shape[-1] // 2)
        return (maps if plus is None else maps.add_(plus)).relu_()


class ByteConvolution:
    """Maps are whole numbers up to `BYTE`, and `plus` is overwritten."""

    def __init__(self, weight: Tensor, bias: Tensor, stride: int, zero: int = 0) -> None:
        # AVX2 adds two products in 16 bits. Maps are mostly near 0, but bright pixels would overflow that.
        steps = weight.abs().amax((1, 2, 3)).clamp(min=1e-12) / (63 if zero else 127)
        whole = (weight / steps[:, None, None, None]).round().to(torch.int8)
        shape = [stride] * 2, [weight.shape[-1] // 2] * 2, [1, 1], 1
        packed = torch.ops.onednn.qconv_prepack(whole, steps, 1.0, zero, *shape, None)
        self._given = 1.0, zero, packed, steps, torch.zeros(len(steps), dtype=torch.long)
        self._rest = bias, *shape, 1.0, 0, None

    def __call__(self, maps: Tensor, plus: Tensor | None = None) -> Tensor:
        if plus is None:
            return torch.ops.onednn.qconv_pointwise.default(maps, *self._given, *self._rest, "relu", [], "")
        return torch.ops.onednn.qconv2d_pointwise.binary(
            maps, *self._given, plus, *self._rest, 1.0, 0, "sum", 1.0, "relu", [], ""
        )
