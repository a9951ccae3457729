"""The two steps of a Kalman filter, which the league's filter and the tournament's share.

Both change a normal distribution, given as its mean and its covariance, in place. They keep only the lower
triangle of the covariance up to date, which halves the work, and `mirror` then fills in the rest.
"""

from collections.abc import Sequence

import numpy as np

from footy.core.compiling import compiled_inside
from footy.core.outlook import Floats


@compiled_inside
def update(
    mean: Floats,
    covariance: Floats,
    terms: Sequence[int] | np.ndarray,
    weights: Sequence[float] | Floats,
    measured: float,
    noise: float,
    outlier_noise: float,
) -> tuple[float, float]:
    """Learn from a measurement of a weighted sum of `terms`. Returns the surprise and its variance.

    With weights h, surprise s and `noise` of variance r, the mean moves by P h s / v and the covariance P by
    -P h h' P / v, where v = h' P h + r. `outlier_noise` puts more of a large surprise down to noise.
    """
    size = len(mean)
    shared, surprise, variance = np.zeros(size), measured, noise
    for index in range(len(terms)):
        term, weight = terms[index] % size, weights[index]
        surprise -= weight * mean[term]
        if covariance[term, term] != 0:
            for other in range(term):
                shared[other] += weight * covariance[term, other]
            for other in range(term, size):
                shared[other] += weight * covariance[other, term]
    for index in range(len(terms)):
        variance += weights[index] * shared[terms[index]]
    variance += outlier_noise * surprise**2 * noise / variance
    precision = 1 / variance
    for row in range(size):
        gain = shared[row] * precision
        if gain != 0:  # zero for a term that no match has linked to these
            mean[row] += gain * surprise
            for column in range(row + 1):
                covariance[row, column] -= gain * shared[column]
    return surprise, variance


@compiled_inside
def drift(mean: Floats, covariance: Floats, term: int, kept: float, toward: float, variance: float) -> None:
    """Let one term keep a share of its distance from `toward`, and then gain `variance`."""
    if kept != 1:
        mean[term] = toward + kept * (mean[term] - toward)
        for other in range(len(mean)):
            covariance[term, other] *= kept
            covariance[other, term] *= kept
    covariance[term, term] += variance


@compiled_inside
def mirror(covariance: Floats) -> None:
    for row in range(len(covariance)):
        for column in range(row):
            covariance[column, row] = covariance[row, column]
