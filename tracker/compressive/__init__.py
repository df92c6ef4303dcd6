"""Compressive Tracking (Zhang, Zhang and Yang): random Haar-like measurements and naive Bayes."""
