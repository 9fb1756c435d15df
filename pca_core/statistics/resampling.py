"""What chance alone gives (parallel analysis), and what another sample might (the bootstrap)."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pca_core import costs
from pca_core.blocks import Floats
from pca_core.pca.numerics.centered_table import center_table
from pca_core.pca.numerics.solvers import choose_solver
from pca_core.pca.result import Result
from pca_core.progress import report

MOST_REPLICATES, FEWEST_SHUFFLES, FEWEST_RESAMPLES = 500, 100, 200
USUAL_SECONDS, MOST_SECONDS = 4, 20  # for each of the two, as pca_core/costs.py judges them
NOISE_COMPONENTS, BOOTSTRAP_COMPONENTS = 30, 10
MOST_BIAS = 0.5  # in standard errors
MOST_STORED = 4_000_000  # resampled weights
_NOTHING = np.empty((2, 0))


class Resampled(NamedTuple):
    """Intervals from resampling, as (low, high) on the first axis; empty where not available."""

    noise: Floats  # (2, k): the 5th and 95th percentiles of λ, with each column shuffled
    shuffles: int
    eigenvalues: Floats  # (2, j ≤ k): the 2.5th and 97.5th percentiles, as far as they are valid
    weights: Floats  # (2, p, k), with the signs of the fitted weights
    resamples: int


class Plan(NamedTuple):
    shuffles: int
    resamples: int
    seconds: float


def plan(result: Result) -> Plan:
    """Choose the numbers of replicates by the table's size alone; 0 where it is too large."""
    n, p = result.centered.values.shape
    each = costs.leading_components(n, p) + costs.one_pass(n, p)

    def count(fewest: int) -> int:
        usual = min(MOST_REPLICATES, int(USUAL_SECONDS / each) // 100 * 100)
        return max(usual, fewest) if fewest * each <= MOST_SECONDS else 0

    shuffles, resamples = count(FEWEST_SHUFFLES), count(FEWEST_RESAMPLES)
    if resamples * p > MOST_STORED:
        resamples = 0
    return Plan(shuffles, resamples, (shuffles + resamples) * each)


def resample(result: Result) -> Resampled:
    """Run parallel analysis and the bootstrap. Both are seeded, so the answer never varies."""
    shuffles, resamples, _ = plan(result)
    steps = _reporting(shuffles + resamples)
    noise = _parallel_analysis(result, shuffles, steps)
    return Resampled(noise, shuffles, *_bootstrap(result, resamples, steps))


def _parallel_analysis(result: Result, count: int, steps: Iterator[int]) -> Floats:
    if not count:
        return _NOTHING
    random, k = np.random.default_rng(0), min(result.rank, NOISE_COMPONENTS)
    shuffled, found = np.asfortranarray(result.centered.take()), []
    solver = choose_solver(len(result.rows), len(result.columns))
    for _ in islice(steps, count):
        random.permuted(shuffled, axis=0, out=shuffled)
        found.append(solver(center_table(shuffled, "center"), k).eigenvalues)
    return _percentiles(found, 5)


def _bootstrap(result: Result, count: int, steps: Iterator[int]) -> tuple[Floats, Floats, int]:
    if not count:
        return _NOTHING, _NOTHING, 0
    random, values = np.random.default_rng(0), result.centered.values
    n, p = values.shape
    k = min(result.rank, BOOTSTRAP_COMPONENTS, MOST_STORED // (count * p))
    fitted, eigenvalues, weights = result.components.first(k).weights, [], []
    for _ in islice(steps, count):
        centered = center_table(values[np.sort(random.integers(0, n, n))], result.scale)
        if (~centered.constant).sum() >= k:  # a few rows, drawn again and again, may be constant
            found = choose_solver(n, p)(centered, k)
            eigenvalues.append(found.eigenvalues)
            signs = np.where((found.weights * fitted).sum(0) < 0, -1, 1)
            weights.append((found.weights * signs).astype(np.float32))  # to halve the memory
    if len(weights) < FEWEST_RESAMPLES / 2:
        return _NOTHING, _NOTHING, 0
    intervals = _unbiased_intervals(eigenvalues, result.components.eigenvalues[:k])
    return intervals, _percentiles(weights, 2.5), len(weights)


def _unbiased_intervals(found: list[Floats], fitted: Floats) -> Floats:
    """Return 95 % intervals for the leading eigenvalues, up to the first that resampling shifts.

    Sorting pushes close eigenvalues apart, in each resample anew. Their percentiles then miss the
    true values, and even the fitted ones.
    """
    intervals = _percentiles(found, 2.5)
    is_valid = np.abs(np.mean(found, axis=0) - fitted) < MOST_BIAS * np.std(found, axis=0)
    is_valid &= (intervals[0] <= fitted) & (fitted <= intervals[1])
    return intervals[:, np.logical_and.accumulate(is_valid)]


def _reporting(count: int) -> Iterator[int]:
    for done in range(count):
        report(done / count)
        yield done


def _percentiles(found: list[Any], tail: float) -> Floats:
    return np.asarray(
        np.percentile(np.array(found), [tail, 100 - tail], axis=0, overwrite_input=True), float
    )
