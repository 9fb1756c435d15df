"""What chance alone gives (parallel analysis), and what another sample might (the bootstrap)."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats
from pca_core.pca.numerics.centered_table import center_table
from pca_core.pca.numerics.solvers import choose_solver
from pca_core.pca.result import Result
from pca_core.progress import report

REPLICATES, FEWEST_REPLICATES = 500, 20
SECONDS_EACH = 4.0
NOISE_COMPONENTS, BOOTSTRAP_COMPONENTS = 30, 10
MOST_CELLS = 40_000_000  # a larger table would be copied, only to run out of time
MOST_BIAS = 0.5  # in standard errors
MOST_STORED = 20_000_000  # resampled weights


class Resampled(NamedTuple):
    """Intervals from resampling, as (low, high) on the first axis; empty if too few replicates."""

    noise: Floats  # (2, k): the 5th and 95th percentiles of λ, with each column shuffled
    shuffles: int
    eigenvalues: Floats  # (2, j ≤ k): the 2.5th and 97.5th percentiles, as far as they are valid
    weights: Floats  # (2, p, k), with the signs of the fitted weights
    resamples: int


def resample(result: Result, seconds: float = SECONDS_EACH) -> Resampled:
    """Run parallel analysis and the bootstrap, each for at most about `seconds`.

    Both are seeded, so the answer can vary only for a table too large to finish in time.
    """
    if result.centered.values.size > MOST_CELLS:
        nothing = _percentiles([], 0)
        return Resampled(nothing, 0, nothing, nothing, 0)
    noise, shuffles = _parallel_analysis(result, seconds)
    return Resampled(noise, shuffles, *_bootstrap(result, seconds))


def _parallel_analysis(result: Result, seconds: float) -> tuple[Floats, int]:
    random, k = np.random.default_rng(0), min(result.rank, NOISE_COMPONENTS)
    shuffled, found = np.asfortranarray(result.centered.take()), []
    solver = choose_solver(len(result.rows), len(result.columns))
    for _ in _replicates(REPLICATES, seconds, half=0):
        random.permuted(shuffled, axis=0, out=shuffled)
        found.append(solver(center_table(shuffled, "center"), k).eigenvalues)
    return _percentiles(found, 5), len(found)


def _bootstrap(result: Result, seconds: float) -> tuple[Floats, Floats, int]:
    random, values = np.random.default_rng(0), result.centered.values
    fitted = result.components.first(min(result.rank, BOOTSTRAP_COMPONENTS)).weights
    (n, p), k = values.shape, fitted.shape[1]
    eigenvalues, weights = [], []
    for _ in _replicates(min(REPLICATES, MOST_STORED // fitted.size), seconds, half=1):
        centered = center_table(values[np.sort(random.integers(0, n, n))], result.scale)
        if (~centered.constant).sum() >= k:  # a few rows, drawn again and again, may be constant
            found = choose_solver(n, p)(centered, k)
            eigenvalues.append(found.eigenvalues)
            weights.append(found.weights * np.where((found.weights * fitted).sum(0) < 0, -1, 1))
    intervals = _unbiased_intervals(eigenvalues, result.components.eigenvalues[:k])
    return intervals, _percentiles(weights, 2.5), len(weights)


def _unbiased_intervals(found: list[Floats], fitted: Floats) -> Floats:
    """Return 95 % intervals for the leading eigenvalues, up to the first that resampling shifts.

    Sorting pushes close eigenvalues apart, in each resample anew. Their percentiles then miss the
    true values, and even the fitted ones.
    """
    if not (intervals := _percentiles(found, 2.5)).size:
        return intervals
    is_valid = np.abs(np.mean(found, axis=0) - fitted) < MOST_BIAS * np.std(found, axis=0)
    is_valid &= (intervals[0] <= fitted) & (fitted <= intervals[1])
    return intervals[:, np.logical_and.accumulate(is_valid)]


def _replicates(count: int, seconds: float, half: int) -> Iterator[int]:
    """Count up to `count` while time remains, reporting progress in half 0 or 1 of the job."""
    start = time.monotonic()
    for done in range(count):
        spent = (time.monotonic() - start) / seconds
        # Stop early too if the first few show that the time cannot give enough.
        if spent > 1 or (done >= 2 and spent > 1.5 * done / FEWEST_REPLICATES):
            return
        report((half + max(spent, done / count)) / 2)
        yield done


def _percentiles(found: list[Floats], tail: float) -> Floats:
    if len(found) < FEWEST_REPLICATES:
        return np.empty((2, 0))
    return np.asarray(np.percentile(found, [tail, 100 - tail], axis=0))
