"""A small learned network that fits a box to the object which the detectors found."""
