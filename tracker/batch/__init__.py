"""Tracking with nobody watching: what `ect track` does, for scripts too."""

from tracker.batch.labels import fill_labels, follow_box
from tracker.batch.projects import fill_project, open_with_video, unfilled_gaps

__all__ = ["fill_labels", "fill_project", "follow_box", "open_with_video", "unfilled_gaps"]
