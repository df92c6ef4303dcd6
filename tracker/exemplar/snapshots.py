"""An object's state as plain data for the panels.

Maps and models show the ensemble that found this frame's box; the mixture is as this frame left it.
"""

import numpy as np
import torch

from tracker.box import Box, Picture
from tracker.exemplar.crops import thumbnail
from tracker.exemplar.locating import Finding
from tracker.exemplar.looking import Eyes, Response
from tracker.exemplar.models import Ensemble
from tracker.exemplar.regions import ring
from tracker.exemplar.target import Target
from tracker.snapshot import Maps, Mixture, Model, Models, Part, Rejection, Snapshot, Stages

# Where models are kept by age there are hundreds, of which the heaviest are shown.
_MOST_BY_AGE = 20
_PATCHES_A_COMPONENT = 4


def take_snapshot(target: Target, picture: Picture | None, eyes: Eyes, parts: Part) -> Snapshot:
    step = target.step
    finding = target.finding_to_show(picture) if parts and picture is not None else None
    if finding is None or picture is None:
        return Snapshot(target.frame, step.box, step.confidence, step.status)
    return Snapshot(
        target.frame,
        step.box,
        step.confidence,
        step.status,
        maps=_maps(finding.response) if Part.MAPS in parts else None,
        models=_models(finding) if Part.MODELS in parts else None,
        mixture=_mixture(target, finding, picture) if Part.MIXTURE in parts else None,
        stages=_stages(target, finding, eyes) if Part.STAGES in parts else None,
    )


def _shown(ensemble: Ensemble) -> list[int]:
    if ensemble.selection:
        return ensemble.selected
    return sorted(ensemble.selected, key=lambda row: -ensemble.weights[row])[:_MOST_BY_AGE]


def _maps(response: Response) -> Maps:
    ensemble, sight = response.ensemble, response.sight
    rows = _shown(ensemble)
    filters, biases = ensemble.detectors.chosen(rows).joined(
        torch.eye(len(rows), device=sight.windows.device)
    )
    each = (sight.windows @ filters.T + biases).permute(2, 0, 1).cpu().numpy()
    frames = tuple(ensemble.exemplars[row].frame for row in rows)
    return Maps(sight.region.grid_box, response.scores.copy(), response.long_term.copy(), each.copy(), frames)


def _models(finding: Finding) -> Models:
    ensemble = finding.response.ensemble
    result = ensemble.detectors.whitening.whiten(finding.response.sight.windows[finding.peak][None])
    scores = ensemble.detectors.scores(result)[:, 0].tolist()

    def model(row: int) -> Model:
        exemplar = ensemble.exemplars[row]
        return Model(exemplar.frame, exemplar.thumbnail, float(ensemble.weights[row]), scores[row])

    long_term, short_term = tuple(map(model, range(ensemble.long_term))), tuple(map(model, _shown(ensemble)))
    if not (selection := ensemble.selection):
        return Models(long_term, short_term)
    rows = ensemble.candidates
    rejected = tuple(
        Rejection(
            model(rows[rank]), ensemble.exemplars[rows[like]].frame, float(selection.distances[like, rank])
        )
        for rank, like in selection.rejections()
    )
    return Models(long_term, short_term, rejected, selection.threshold)


def _mixture(target: Target, finding: Finding, picture: Picture) -> Mixture:
    sight, background = finding.response.sight, target.background
    region = sight.region
    components = background.whitening.match(sight.windows.flatten(0, 1)).cpu().numpy()
    claims = np.where(
        ring(region, finding.centre, target.settings), components.reshape(sight.windows.shape[:2]), -1
    ).astype(np.int8)
    patches = []
    for component in range(len(background.weights)):
        centres = region.centres[claims == component]
        spread = centres[:: max(len(centres) // _PATCHES_A_COMPONENT, 1)][:_PATCHES_A_COMPONENT]
        patches.append(tuple(thumbnail(picture, Box.around(*centre, *region.size)) for centre in spread))
    return Mixture(background.weights.cpu().numpy(), claims, region.grid_box, tuple(patches))


def _stages(target: Target, finding: Finding, eyes: Eyes) -> Stages:
    sight, lesson = finding.response.sight, target.lesson
    region = sight.region
    centres = region.centres.reshape(-1, 2)[lesson.cells if lesson else []]
    negatives = np.hstack([centres - region.size / 2, np.broadcast_to(region.size, centres.shape)])
    layers = zip(eyes.extractor.layers, sight.maps, strict=True)
    peak_x, peak_y = region.centres[finding.peak].tolist()
    return Stages(
        search_region=region.box,
        search_picture=sight.crop,
        features=tuple((layer.name, maps[:64].cpu().numpy().copy()) for layer, maps in layers),
        peak=(peak_x, peak_y),
        negatives=negatives.astype(np.float32),
        learned=lesson is not None,
        weights_before=(lesson.weights_before if lesson else target.background.weights).cpu().numpy(),
        coasted=target.coasted,
    )
