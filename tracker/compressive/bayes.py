"""The naive Bayes classifier: one Gaussian for each feature and class."""

from typing import NamedTuple

import numpy as np

from tracker.snapshot import Floats

# The authors add 1e-30 to each density, so that no one feature can outvote the rest.
LOWEST_LOG_DENSITY = np.float32(np.log(1e-30))
# One grey level. A flat picture would otherwise give a deviation of zero.
LEAST_DEVIATION = np.float32(1)


class Gaussians(NamedTuple):
    """Equation 5 for one class: each feature's mean and deviation."""

    mean: Floats
    deviation: Floats


def fitted(samples: Floats) -> Gaussians:
    """The maximum likelihood estimate from samples x features."""
    return Gaussians(samples.mean(0), np.maximum(samples.std(0), LEAST_DEVIATION))


def updated(old: Gaussians, new: Gaussians, memory: float) -> Gaussians:
    """Equation 6: the moments of a mixture of the old Gaussians, with weight λ, and the new."""
    variance = memory * old.deviation**2 + (1 - memory) * new.deviation**2
    variance += memory * (1 - memory) * (old.mean - new.mean) ** 2
    return Gaussians(memory * old.mean + (1 - memory) * new.mean, np.sqrt(variance))


def log_density(values: Floats, gaussians: Gaussians) -> Floats:
    """Without the constant log sqrt(2π), which the ratio cancels."""
    distance = (values - gaussians.mean) / gaussians.deviation
    return np.maximum(-0.5 * distance * distance - np.log(gaussians.deviation), LOWEST_LOG_DENSITY)


def log_ratios(values: Floats, positive: Gaussians, negative: Gaussians) -> Floats:
    """The terms of equation 4, one for each feature. Their sum is H(v)."""
    return log_density(values, positive) - log_density(values, negative)
