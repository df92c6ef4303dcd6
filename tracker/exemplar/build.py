"""Putting an exemplar tracker together from its settings and files."""

import logging
from dataclasses import replace
from pathlib import Path

from tracker.base import Tracker
from tracker.errors import UserError
from tracker.exemplar.device import choose_device, computing
from tracker.exemplar.looking import Eyes
from tracker.exemplar.offline import OfflineModel, read_offline_model
from tracker.exemplar.settings import ExemplarSettings
from tracker.exemplar.tracker import ExemplarTracker
from tracker.features.base import Extractor, random_projection
from tracker.features.hog import Hog
from tracker.features.resnet import ResNetTrunk
from tracker.features.vgg import VggF
from tracker.features.weights import RESNET18, VGG_F
from tracker.progress import Progress
from tracker.refiner.files import read_refiner
from tracker.refiner.network import Refiner
from tracker.registry import TrackerChoice
from tracker.resources import resource

_log = logging.getLogger(__name__)


@computing()
def build(settings: ExemplarSettings, choice: TrackerChoice, progress: Progress) -> Tracker:
    extractor = load_extractor(settings.features, choice.device, choice.weights, progress)
    offline = _offline_model(settings, choice, extractor)
    refiner = _refiner(choice, extractor) if settings.refine and settings.features == "resnet18" else None
    settings = replace(settings, refine=refiner is not None)
    return ExemplarTracker(Eyes(extractor, offline.projections, refiner), offline.mixture, settings)


def load_extractor(features: str, device_name: str, weights: str | None, progress: Progress) -> Extractor:
    device = choose_device(device_name)
    if features == "hog":
        return Hog(device)
    if features == "vgg-f":
        return VggF(VGG_F.fetch(weights, progress), device)
    return ResNetTrunk(RESNET18.fetch(weights, progress), device)


def _offline_model(settings: ExemplarSettings, choice: TrackerChoice, extractor: Extractor) -> OfflineModel:
    if choice.background:
        if not (own := read_offline_model(Path(choice.background), extractor)):
            raise UserError(
                f"{choice.background} was fitted to other features or weights than this tracker's."
            )
        return own
    path = resource(f"background-{settings.features}.safetensors")
    if path.is_file() and (shipped := read_offline_model(path, extractor)):
        return shipped
    projections = tuple(random_projection(layer, extractor.device, choice.seed) for layer in extractor.layers)
    return OfflineModel(projections, None)


def _refiner(choice: TrackerChoice, extractor: Extractor) -> Refiner | None:
    refiner = read_refiner(Path(choice.refiner or resource("refiner.safetensors")), extractor)
    if refiner is None and choice.refiner:
        raise UserError(f"{choice.refiner} was trained on other weights than this tracker's.")
    if refiner is None:
        _log.warning(
            "Boxes will keep their size: these weights need a refiner of their own, from `ect train-refiner`."
        )
    return refiner
