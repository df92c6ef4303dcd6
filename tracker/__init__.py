"""Tracking, video, labels and formats, without Qt. Names load on first use, so importing is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tracker.base import Status, Step, Tracker
    from tracker.box import Box
    from tracker.errors import UserError
    from tracker.registry import create_tracker
    from tracker.video import open_video

__all__ = ["Box", "Status", "Step", "Tracker", "UserError", "create_tracker", "open_video"]

_HOMES = {
    "Box": "box",
    "Status": "base",
    "Step": "base",
    "Tracker": "base",
    "UserError": "errors",
    "create_tracker": "registry",
    "open_video": "video",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tracker' has no attribute {name!r}")
    return getattr(import_module(f"tracker.{_HOMES[name]}"), name)
