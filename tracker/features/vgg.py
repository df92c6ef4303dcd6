"""The paper's features: fc7 of VGG-F, read from MatConvNet's `imagenet-vgg-f.mat`."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tracker.errors import UserError
from tracker.features.base import Geometry, Layer

_REDUCED = 1024

Operation = Callable[[Tensor], Tensor]


class VggF:
    """The window at conv5 cell (i, j) is the 224 px box with its corner at (16i, 16j)."""

    geometry = Geometry(box=224, stride=16, origin=112, base=224, border=0)

    def __init__(self, path: Path, device: torch.device) -> None:
        from scipy.io import loadmat
        from scipy.io.matlab import MatReadError

        self.device = device
        try:
            network = loadmat(path, simplify_cells=True)
            self._read(network["layers"])
            average = np.asarray(network["meta"]["normalization"]["averageImage"], np.float32)
        except (MatReadError, ValueError, KeyError, TypeError, IndexError, OSError) as error:
            raise UserError(f"{path} does not hold VGG-F in MatConvNet's layout.") from error
        self._mean = torch.from_numpy(average.reshape(-1, 3).mean(0)).to(device)

    def __call__(self, crops: Tensor) -> list[Tensor]:
        maps = self.fc7(self.conv5(crops))
        return [maps * maps.square().mean(1, keepdim=True).add(1e-6).rsqrt()]

    def conv5(self, crops: Tensor) -> Tensor:
        """Once over the whole region."""
        return _applied(self._trunk, (crops - self._mean).permute(0, 3, 1, 2))

    def fc7(self, conv5: Tensor) -> Tensor:
        """For every 13 x 13 window at once: the last pool runs at stride 1, and fc6 with dilation 2."""
        return _applied(self._head, conv5)

    def _read(self, layers: list[dict[str, Any]]) -> None:
        names = [layer["name"] for layer in layers]
        pool5, fc6, fc7 = names.index("pool5"), names.index("fc6"), names.index("fc7")
        dense = {pool5: {"stride": 1}, fc6: {"dilate": 2}}
        operations = [
            self._operation(layer | dense.get(index, {})) for index, layer in enumerate(layers[: fc7 + 2])
        ]
        self._trunk, self._head = operations[:pool5], operations[pool5:]
        channels = layers[fc7]["weights"][1].size
        self.layers: tuple[Layer, ...] = (Layer("VGG-F fc7", channels, min(channels, _REDUCED), cells=1),)
        self.identity = hashlib.sha256(layers[0]["weights"][0].tobytes()).hexdigest()[:16]

    def _operation(self, layer: dict[str, Any]) -> Operation:
        if layer["type"] == "relu":
            return functional.relu
        if layer["type"] in ("lrn", "normalize"):
            size, k, alpha, beta = map(float, layer["param"])
            # The file's alpha is already divided by the size, which torch does again.
            return partial(functional.local_response_norm, size=int(size), alpha=alpha * size, beta=beta, k=k)
        stride = _whole(layer["stride"], 2)
        top, bottom, left, right = _whole(layer["pad"], 4)
        padding = left, right, top, bottom
        if layer["type"] == "pool":
            window = _whole(layer["pool"], 2)
            return lambda maps: functional.max_pool2d(
                functional.pad(maps, padding, value=-np.inf), window, stride
            )
        filters, bias = (
            torch.from_numpy(np.array(each, np.float32)).to(self.device) for each in layer["weights"]
        )
        # Loading drops the axes of length one from fc7's filters.
        filters = filters.reshape((1, 1, *filters.shape)[-4:]).permute(3, 2, 0, 1).contiguous()
        dilation = _whole(layer.get("dilate", 1), 2)
        return lambda maps: functional.conv2d(
            functional.pad(maps, padding), filters, bias, stride, 0, dilation
        )


def _whole(values: Any, count: int) -> list[int]:
    return np.broadcast_to(values, count).astype(int).tolist()


def _applied(operations: list[Operation], maps: Tensor) -> Tensor:
    for operation in operations:
        maps = operation(maps)
    return maps
