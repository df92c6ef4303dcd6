"""Seeing why, without Qt: past states, replays, the stages of a frame, and comparisons."""
