"""One look at a picture: the part of a step that runs on the device, for many objects at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracker.box import Picture
from tracker.exemplar.crops import Region, Vector
from tracker.exemplar.models import Ensemble
from tracker.features.base import Extractor, Projection, all_windows
from tracker.refiner.network import Refiner

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Sight:
    """A search region's features: each layer's projected maps, every window, and the refiner's input."""

    region: Region
    crop: Picture
    maps: tuple[Tensor, ...]
    windows: Tensor
    embedding: Tensor | None


@dataclass(frozen=True)
class Search:
    """Where to look, and what for."""

    region: Region
    ensemble: Ensemble
    views: Tensor | None


@dataclass(frozen=True)
class Response:
    """For each window, rows x columns: the detectors' scores, and the refiner's box and its quality."""

    sight: Sight
    ensemble: Ensemble
    scores: Floats
    long_term: Floats
    edges: Floats | None = None
    quality: Floats | None = None


@dataclass(frozen=True)
class Keepsake:
    """An object as the detectors remember it, and as the refiner does."""

    window: Tensor
    view: Tensor | None


@dataclass(frozen=True)
class Eyes:
    extractor: Extractor
    projections: tuple[Projection, ...]
    refiner: Refiner | None

    def search(self, picture: Picture, searches: dict[int, Search]) -> dict[int, Response]:
        """Searches of the same shape share one batch."""
        batches = defaultdict(list)
        for key, search in searches.items():
            batches[search.region.reach, search.views is None or len(search.views)].append(key)
        responses: dict[int, Response] = {}
        for keys in batches.values():
            batch = [searches[key] for key in keys]
            sights = self.see([each.region for each in batch], [each.region.crop(picture) for each in batch])
            responses.update(zip(keys, self.respond(sights, batch), strict=True))
        return responses

    def see(self, regions: list[Region], crops: list[Picture]) -> list[Sight]:
        layers = self.extractor(torch.from_numpy(np.stack(crops)).to(self.extractor.device))
        maps = [projection(each) for projection, each in zip(self.projections, layers, strict=True)]
        windows = all_windows(maps, self.extractor.layers)
        embeddings = self.refiner.embed(layers) if self.refiner else [None] * len(crops)
        return list(map(Sight, regions, crops, zip(*maps, strict=True), windows, embeddings))

    def respond(self, sights: list[Sight], searches: list[Search]) -> list[Response]:
        windows = _batch([sight.windows for sight in sights])
        filters = _batch([search.ensemble.filters for search in searches])
        biases = _batch([search.ensemble.biases for search in searches])
        outputs = torch.baddbmm(biases[:, None], windows.flatten(1, 2), filters.mT).unflatten(
            1, windows.shape[1:3]
        )
        if self.refiner:
            edges, logits = self.refiner(
                _batch([s.embedding for s in sights]), _batch([s.views for s in searches])
            )
            outputs = torch.cat([outputs, logits.sigmoid()[..., None], edges], -1)
        responses = []
        for sight, search, maps in zip(sights, searches, outputs.cpu().numpy(), strict=True):
            response = Response(sight, search.ensemble, maps[..., 0], maps[..., 1])
            responses.append(
                replace(response, quality=maps[..., 2], edges=maps[..., 3:]) if self.refiner else response
            )
        return responses

    def keepsake(self, sight: Sight) -> Keepsake:
        """Of the object that the sight is centred on."""
        window = sight.windows[sight.region.middle].clone()
        return Keepsake(window, self._view(sight, sight.region.middle_corners) if self.refiner else None)

    def mirrored_view(self, sight: Sight) -> Tensor:
        (left, top), (right, bottom) = sight.region.middle_corners
        mirrored, width = self.see([sight.region], [sight.crop[:, ::-1]])[0], sight.crop.shape[1]
        return self._view(mirrored, np.array([(width - right, top), (width - left, bottom)]))

    def _view(self, sight: Sight, corners: Vector) -> Tensor:
        assert self.refiner is not None and sight.embedding is not None
        return self.refiner.view(sight.embedding[None], sight.embedding.new_tensor(corners).view(1, 4))[0]


def _batch(tensors: Sequence[Tensor | None]) -> Tensor:
    present = [each for each in tensors if each is not None]
    return present[0][None] if len(present) == 1 else torch.stack(present)
