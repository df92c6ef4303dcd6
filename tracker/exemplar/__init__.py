"""Ensembles of exemplar LDA detectors: ECT, ELDA and the variants between them."""
