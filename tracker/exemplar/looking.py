"""One look at a picture: the part of a step that runs on the device, for many objects at once."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracker.box import Box, Picture
from tracker.exemplar.crops import Region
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
class Eyes:
    extractor: Extractor
    projections: tuple[Projection, ...]
    refiner: Refiner | None

    def see(self, picture: Picture, region: Region) -> Sight:
        return self._see(picture, [region])[0][0]

    def view(self, sight: Sight, box: Box, sure: bool) -> Tensor | None:
        """The object in `box`, as the refiner remembers it."""
        if self.refiner is None or sight.embedding is None:
            return None
        corners = np.array([[box.x, box.y], [box.x + box.w, box.y + box.h]])
        edges = sight.embedding.new_tensor((corners - sight.region.corner) / sight.region.scale).view(1, 4)
        return self.refiner.view(sight.embedding[None], edges, edges.new_full((1,), sure))[0]

    def search(self, picture: Picture, searches: dict[int, Search]) -> dict[int, Response]:
        """Searches of the same shape share one batch."""
        batches = defaultdict(list)
        for key, search in searches.items():
            batches[search.region.reach, search.views is None or len(search.views)].append(key)
        return {
            key: response
            for keys in batches.values()
            for key, response in zip(keys, self._search(picture, [searches[key] for key in keys]), strict=True)
        }

    def _see(self, picture: Picture, regions: list[Region]) -> tuple[list[Sight], Tensor, Tensor | None]:
        crops = np.stack([region.crop(picture) for region in regions])
        layers = self.extractor(torch.from_numpy(crops).to(self.extractor.device))
        maps = [projection(each) for projection, each in zip(self.projections, layers, strict=True)]
        windows = all_windows(maps, self.extractor.layers)
        embedding = self.refiner.embed(layers) if self.refiner else None
        sights = [
            Sight(region, crops[i], tuple(m[i] for m in maps), windows[i], None if embedding is None else embedding[i])
            for i, region in enumerate(regions)
        ]
        return sights, windows, embedding

    def _search(self, picture: Picture, searches: list[Search]) -> list[Response]:
        sights, windows, embedding = self._see(picture, [search.region for search in searches])
        filters = torch.stack([search.ensemble.filters for search in searches])
        biases = torch.stack([search.ensemble.biases for search in searches])
        outputs = torch.baddbmm(biases[:, None], windows.flatten(1, 2), filters.mT).unflatten(1, windows.shape[1:3])
        if self.refiner:
            edges, logits = self.refiner(embedding, torch.stack([s.views for s in searches if s.views is not None]))
            outputs = torch.cat([outputs, logits.sigmoid()[..., None], edges], -1)
        responses = []
        for sight, search, maps in zip(sights, searches, outputs.cpu().numpy(), strict=True):
            response = Response(sight, search.ensemble, maps[..., 0], maps[..., 1])
            responses.append(replace(response, quality=maps[..., 2], edges=maps[..., 3:]) if self.refiner else response)
        return responses
