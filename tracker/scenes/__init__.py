"""Seeded, generated clips whose truth is known: the demo, the lessons, and cases of absence."""

from tracker.scenes.catalogue import LESSONS, SCENES
from tracker.scenes.files import scene_of, scene_truth, scene_video
from tracker.scenes.scene import Scene, Truth

__all__ = ["LESSONS", "SCENES", "Scene", "Truth", "scene_of", "scene_truth", "scene_video"]
