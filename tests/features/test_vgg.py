"""VGG-F on a small generated file in MatConvNet's layout, with the published kernels, strides and pads."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.io import savemat
from torch.nn import functional

from tracker import UserError, create_tracker
from tracker.box import iou
from tracker.features.vgg import VggF

LRN = 5, 2, 0.02, 0.75


@pytest.fixture(scope="module")
def layers():
    random = np.random.default_rng(0)

    def conv(name, side, inputs, outputs, stride=1, pad=0):
        weights = np.empty((1, 2), object)
        weights[0, 0] = random.normal(0, (side**2 * inputs) ** -0.5, (side, side, inputs, outputs)).astype(
            "f"
        )
        weights[0, 1] = random.normal(0, 0.1, (outputs, 1)).astype("f")
        layer = {"name": name, "type": "conv", "weights": weights, "stride": [stride] * 2, "pad": [pad] * 4}
        return [layer, {"name": f"relu{name[-1]}", "type": "relu"}]

    def pool(name, pad=(0, 0, 0, 0)):
        return {"name": name, "type": "pool", "method": "max", "pool": [3, 3], "stride": [2, 2], "pad": pad}

    def norm(name):
        return {"name": name, "type": "lrn", "param": LRN}

    return [
        *[*conv("conv1", 11, 3, 6, stride=4), norm("norm1"), pool("pool1", (0, 1, 0, 1))],
        *[*conv("conv2", 5, 6, 8, pad=2), norm("norm2"), pool("pool2")],
        *[*conv("conv3", 3, 8, 8, pad=1), *conv("conv4", 3, 8, 8, pad=1), *conv("conv5", 3, 8, 8, pad=1)],
        *[pool("pool5"), *conv("fc6", 6, 8, 96), *conv("fc7", 1, 96, 64), conv("fc8", 1, 64, 10)[0]],
        {"name": "prob", "type": "softmax"},
    ]


@pytest.fixture(scope="module")
def path(layers, tmp_path_factory):
    path = tmp_path_factory.mktemp("vgg") / "imagenet-vgg-f.mat"
    average = np.full((224, 224, 3), (120, 115, 100), np.float32)
    savemat(
        path, {"layers": np.array([layers], object), "meta": {"normalization": {"averageImage": average}}}
    )
    return path


def plainly(layers, maps):
    """One layer after another, as MatConvNet defines them."""
    for layer in layers:
        if layer["type"] == "conv":
            filters, bias = map(torch.from_numpy, layer["weights"][0])
            maps = functional.conv2d(
                maps, filters.permute(3, 2, 0, 1), bias[:, 0], layer["stride"], layer["pad"][0]
            )
        elif layer["type"] == "pool":
            maps = functional.max_pool2d(maps, 3, 2, ceil_mode=any(layer["pad"]))
        elif layer["type"] == "lrn":
            sums = [maps[:, max(c - 2, 0) : c + 3].square().sum(1) for c in range(maps.shape[1])]
            maps = maps / (LRN[1] + LRN[2] * torch.stack(sums, 1)) ** LRN[3]
        else:
            maps = maps.relu()
    return maps


def test_two_steps_equal_a_pass_over_each_window(layers, path):
    network = VggF(path, torch.device("cpu"))
    crops = torch.randint(
        256, (1, 224 + 32, 224 + 48, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0)
    )
    conv5 = network.conv5(crops)
    assert conv5.shape[2:] == (13 + 2, 13 + 3)
    assert_allclose(
        conv5, plainly(layers[:14], (crops - torch.tensor([120.0, 115, 100])).permute(0, 3, 1, 2)), atol=1e-4
    )
    fc7 = network.fc7(conv5)
    assert fc7.shape == (1, 64, 3, 4)
    for row, column in np.ndindex(3, 4):
        window = conv5[:, :, row : row + 13, column : column + 13]
        assert_allclose(fc7[0, :, row, column], plainly(layers[14:19], window).flatten(), atol=1e-4)


def test_with_no_shipped_model_the_mixture_starts_from_the_first_frame(path):
    picture = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    tracker = create_tracker("ect-paper", "cpu", weights=path, features="vgg-f")
    tracker.init(picture, (100, 60, 112, 112))
    step = tracker.update(np.roll(picture, (8, -16), (0, 1)))
    assert iou(step.box, (84, 68, 112, 112)) > 0.9
    assert len(tracker.snapshot().mixture.weights) == 7


def test_another_file_is_refused(tmp_path):
    savemat(tmp_path / "other.mat", {"numbers": [1, 2]})
    (tmp_path / "text.mat").write_text("no")
    for name in ("other.mat", "text.mat"):
        with pytest.raises(UserError, match="does not hold VGG-F"):
            VggF(tmp_path / name, torch.device("cpu"))
