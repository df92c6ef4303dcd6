import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from safetensors.torch import load_file, save_file
from torch.nn import functional

from tracker import UserError, create_tracker
from tracker.features import resnet
from tracker.features.base import Layer, all_windows
from tracker.features.hog import Hog, block_normalised, cell_histograms
from tracker.features.weights import RESNET18
from tracker.scenes import SCENES

CPU = torch.device("cpu")


def test_every_window_holds_the_cells_round_it():
    fine, coarse = torch.rand(2, 3, 9, 7), torch.rand(2, 2, 5, 4)
    layers = Layer("fine", 3, None, cells=4), Layer("coarse", 2, None, cells=3, spacing=2)
    windows = all_windows([fine, coarse], layers)
    expected = [
        fine[1, :, 2:6, 0:4].permute(1, 2, 0).flatten(),
        coarse[1, :, 1:4, 0:3].permute(1, 2, 0).flatten(),
    ]
    assert_allclose(windows[1, 4, 2], torch.cat(expected), atol=1e-6)


@pytest.mark.parametrize(("in_bytes", "error"), [(False, 0.01), (True, 0.12)])
def test_resnet_equals_a_plain_pass_with_batch_norm(in_bytes, error, monkeypatch):
    if in_bytes and not resnet.is_quick_in_bytes(CPU):
        pytest.skip("this CPU runs the trunk in floats")
    monkeypatch.setattr(resnet, "is_quick_in_bytes", lambda device: in_bytes)
    weights = load_file(RESNET18.fetch())

    def unit(maps, conv, norm, stride=1, pad=True):
        kernel = weights[f"{conv}.weight"]
        statistics = (weights[f"{norm}.{part}"] for part in ("running_mean", "running_var", "weight", "bias"))
        return functional.batch_norm(
            functional.conv2d(maps, kernel, None, stride, pad * (kernel.shape[-1] // 2)), *statistics
        )

    picture = torch.from_numpy(SCENES["demo"][0])
    crops = torch.stack([picture[200:304, 70:158], picture[90:194, 110:198]])
    on_grey = functional.pad(crops, (0, 0, 3, 3, 3, 3), value=116)
    maps = (on_grey / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    maps = functional.max_pool2d(unit(maps.permute(0, 3, 1, 2), "conv1", "bn1", 2, pad=False).relu(), 3, 2, 1)
    for name in (f"layer{layer}.{block}." for layer in (1, 2, 3) for block in (0, 1)):
        shrinks = f"{name}downsample.0.weight" in weights
        inner = unit(maps, name + "conv1", name + "bn1", 1 + shrinks).relu()
        shortcut = unit(maps, name + "downsample.0", name + "downsample.1", 2) if shrinks else maps
        maps = (unit(inner, name + "conv2", name + "bn2") + shortcut).relu()
    expected = maps / maps.square().mean(1, keepdim=True).sqrt()
    found = resnet.ResNetTrunk(RESNET18.fetch(), CPU)(crops)[2]
    assert (found - expected).square().mean().sqrt() < error


@pytest.mark.parametrize("degrees", [0, 40, 50, 100, 170])
def test_a_ramp_votes_for_the_two_orientations_beside_its_own(degrees):
    rows, columns = torch.meshgrid(torch.arange(32.0), torch.arange(32.0), indexing="ij")
    ramp = (columns * np.cos(np.radians(degrees)) + rows * np.sin(np.radians(degrees)))[None]
    lower, share = divmod(degrees / 20, 1)
    expected = np.zeros(9)
    expected[[int(lower), int(lower + 1) % 9]] = 1 - share, share
    assert_allclose(cell_histograms(ramp)[0, :, 2, 1], expected, atol=1e-4)


def test_each_histogram_is_normalised_by_the_four_blocks_that_hold_it():
    histograms = torch.rand(1, 9, 7, 7)
    blocks = (
        histograms[0, :, row : row + 3 : 2, column : column + 3 : 2] for row in (0, 2) for column in (2, 4)
    )
    expected = torch.cat([(histograms[0, :, 2, 4] / block.norm()).clamp(max=0.2) for block in blocks])
    assert_allclose(block_normalised(histograms)[0, :, 2, 4], expected, atol=1e-5)


def test_a_64_pixel_patch_has_8_by_8_by_36_values():
    maps = Hog(CPU)(torch.randint(256, (1, 64, 64, 3), dtype=torch.uint8))
    assert_allclose(
        all_windows(maps, Hog.layers)[0, 8, 8].view(8, 8, 36), maps[0][0, :, 1::2, 1::2].permute(1, 2, 0)
    )


def test_files_that_are_not_resnet_weights_are_refused(tmp_path):
    (tmp_path / "text").write_text("not weights")
    save_file({"conv1.weight": torch.zeros(3)}, tmp_path / "other")
    for name, cause in (("text", "does not hold"), ("other", "does not hold"), ("missing", "does not exist")):
        with pytest.raises(UserError, match=cause):
            create_tracker(weights=tmp_path / name)
