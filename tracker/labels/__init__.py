"""Tracks and boxes, the edits that change them, and the project file."""

from tracker.labels import edits
from tracker.labels.project import Project, project_path, read_project

__all__ = ["Project", "edits", "project_path", "read_project"]
