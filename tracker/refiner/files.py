"""The refiner's file, which names the trunk that it was trained on."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from tracker.errors import UserError
from tracker.features.base import Extractor
from tracker.refiner.network import Refiner


def packed(refiner: Refiner, trunk: Extractor) -> bytes:
    tensors = {name: each.cpu().half().contiguous() for name, each in refiner.state_dict().items()}
    return save(tensors, {"trunk": trunk.identity})


def read_refiner(path: Path, trunk: Extractor) -> Refiner | None:
    """None if it was trained on other weights."""
    try:
        with safe_open(path, "pt") as file:
            if (file.metadata() or {})["trunk"] != trunk.identity:
                return None
        # Building it draws random numbers, which must not disturb the caller's.
        with torch.random.fork_rng(devices=[]):
            refiner = Refiner()
        refiner.load_state_dict(load_file(path))
    except (SafetensorError, KeyError, OSError, RuntimeError) as error:
        raise UserError(f"{path} is not a refiner from `ect train-refiner`.") from error
    return refiner.to(trunk.device).requires_grad_(False)
