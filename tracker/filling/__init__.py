"""Runs of a tracker over a video: one way, or filling between keyframes; and what to review."""
