"""Tracks and boxes, the edits that change them, and the project file."""
