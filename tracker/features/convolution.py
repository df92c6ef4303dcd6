"""A convolution with fixed weights, made as quick as the device allows."""

from functools import lru_cache, partial

import torch
from torch import Tensor
from torch.nn import functional

_SHAPES_KEPT = 6


class Convolution:
    """Keeps the picture's size, apart from its stride. Works on channels-last maps."""

    def __init__(self, weight: Tensor, bias: Tensor, stride: int = 1, relu: bool = True) -> None:
        self._weight = weight.contiguous(memory_format=torch.channels_last)
        self._bias, self._relu = bias, relu
        self._padding, self._stride = [weight.shape[-1] // 2] * 2, [stride] * 2
        # oneDNN otherwise lays the weights out anew on every call, which costs a quarter of a small crop's
        # time. The layout depends on the input's shape.
        self._packed_for = None
        if weight.device.type == "cpu" and torch.backends.mkldnn.is_available():
            pack = torch.ops.mkldnn._reorder_convolution_weight
            self._packed_for = lru_cache(_SHAPES_KEPT)(
                partial(pack, self._weight, self._padding, self._stride, [1, 1], 1)
            )

    def __call__(self, maps: Tensor) -> Tensor:
        if self._packed_for:
            weight, activation = self._packed_for(maps.shape), "relu" if self._relu else "none"
            return torch.ops.mkldnn._convolution_pointwise.default(
                maps, weight, self._bias, self._padding, self._stride, [1, 1], 1, activation, [], ""
            )
        maps = functional.conv2d(maps, self._weight, self._bias, self._stride, self._padding)
        return maps.relu_() if self._relu else maps
