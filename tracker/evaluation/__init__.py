"""Scoring trackers against true boxes: data sets, protocols, metrics and reports."""
