"""Where torch computes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from tracker.errors import GpuMemoryError, UserError


def choose_device(name: str) -> torch.device:
    """ "auto" is CUDA where there is a GPU, and else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not (match := re.fullmatch(r"cpu|cuda(?::(\d{1,2}))?", name)):
        raise UserError(f"The device is auto, cpu, cuda or cuda:N, not {name!r}.")
    if name != "cpu" and int(match[1] or 0) >= torch.cuda.device_count():
        raise UserError(f"The device {name} is not available, as torch finds no such GPU; use --device cpu.")
    return torch.device(name)


def device_name(device: torch.device) -> str:
    return "CPU" if device.type == "cpu" else torch.cuda.get_device_name(device)


@contextmanager
def computing() -> Iterator[None]:
    """Wraps each entry to the tracker, since inference mode belongs to the calling thread."""
    try:
        with torch.inference_mode():
            yield
    except RuntimeError as error:
        # A GPU too full even to start on fails in the driver, not in torch's allocator.
        if not (isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)):
            raise
        raise GpuMemoryError("The GPU ran out of memory; go on with the CPU (--device cpu).") from error
