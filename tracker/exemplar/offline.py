"""The offline background: projections and a mixture fitted to one set of features, and its file."""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from tracker.errors import UserError
from tracker.exemplar.background import Gaussians
from tracker.features.base import Extractor, Projection


@dataclass(frozen=True)
class OfflineModel:
    projections: tuple[Projection, ...]
    # None where nothing was fitted: the mixture then starts from the first frame.
    mixture: Gaussians | None


def packed(projections: tuple[Projection, ...], mixture: Gaussians, extractor: Extractor) -> bytes:
    """A safetensors file. Half of the covariance, in half precision, keeps it small."""
    triangle = torch.ones_like(mixture.covariance, dtype=torch.bool).tril()
    tensors = {
        "weights": mixture.weights,
        "means": mixture.means,
        "covariance": mixture.covariance[triangle].half(),
    }
    for index, projection in enumerate(projections):
        tensors |= {f"basis.{index}": projection.basis, f"shift.{index}": projection.shift}
    return save(
        {name: each.cpu().contiguous() for name, each in tensors.items()}, {"features": _key(extractor)}
    )


def read_offline_model(path: Path, extractor: Extractor) -> OfflineModel | None:
    """None if the file was fitted to other features or other weights."""
    try:
        with safe_open(path, "pt") as file:
            if (file.metadata() or {})["features"] != _key(extractor):
                return None
        tensors = {name: each.to(extractor.device, torch.float32) for name, each in load_file(path).items()}
        means = tensors["means"]
        lower = means.new_zeros(means.shape[1], means.shape[1])
        lower[torch.ones_like(lower, dtype=torch.bool).tril()] = tensors["covariance"]
        layers = range(len(extractor.layers))
        projections = tuple(
            Projection(tensors[f"basis.{index}"], tensors[f"shift.{index}"]) for index in layers
        )
        return OfflineModel(projections, Gaussians(tensors["weights"], means, lower + lower.tril(-1).T))
    except (SafetensorError, KeyError, OSError) as error:
        raise UserError(f"{path} is not a background model from `ect fit-background`.") from error


def _key(extractor: Extractor) -> str:
    return " ".join([extractor.identity, *(str(layer.dimensions) for layer in extractor.layers)])
