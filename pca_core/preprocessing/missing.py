"""Rows with missing values are dropped, or their gaps are filled."""

from typing import NamedTuple

import numpy as np

from pca_core import costs, messages
from pca_core.blocks import Floats, Indices, Mask, Matrix, allocate, row_blocks, submatrix
from pca_core.errors import DataError
from pca_core.pca.center import Scale
from pca_core.pca.numerics.centered_table import center_table
from pca_core.pca.numerics.solvers import choose_solver
from pca_core.progress import report
from pca_core.recipe import Missing

IMPUTING_COMPONENTS = 2
MOST_ROUNDS, FEWEST_ROUNDS, SETTLED = 1000, 20, 1e-7
MOST_SECONDS = 20  # as pca_core/costs.py judges them


class Completed(NamedTuple):
    values: Matrix
    kept: Mask  # for each row given, whether it is still in `values`
    imputed: Mask  # for each row kept, whether a gap in it was filled
    notes: list[str]


def complete(values: Matrix, names: list[str], method: Missing, scale: Scale) -> Completed:
    """Return the values without gaps, by dropping rows or by filling cells.

    The method "auto" drops the incomplete rows, unless they are more than half; then it fills their
    gaps with the columns' means.
    """
    incomplete, usable, by_column = _find_gaps(values)
    if not incomplete.any():
        return Completed(values, ~incomplete, incomplete, [])
    if (empty := by_column == len(values)).any():
        nothing = messages.named([names[column] for column in np.flatnonzero(empty)])
        raise DataError(f"There are no values to use in {nothing}. Set such columns aside.")

    lost = int(incomplete.sum())
    worst = [names[n] for n in np.argsort(-by_column, kind="stable")[: np.count_nonzero(by_column)]]
    rows = f"{lost:,} of {len(values):,} rows"
    # A row with no values at all cannot be imputed, so it does not speak for imputing.
    if method == "drop" or (method == "auto" and (incomplete & usable).sum() <= usable.sum() / 2):
        if len(values) - lost < 2:
            raise DataError(
                f"{rows} miss a value in {messages.named(worst)}. Choose to fill missing values."
            )
        note = f"Dropped {rows}, for missing values in {messages.named(worst)}."
        values = submatrix(values, np.flatnonzero(~incomplete))
        return Completed(values, ~incomplete, np.zeros(len(values), bool), [note])

    values, gaps = _filled_with_means(submatrix(values, np.flatnonzero(usable)))
    how = "the column's mean, which understates the correlations"
    if method == "iterative":
        settled = impute_by_pca(values, gaps, scale)
        how = f"regularized iterative PCA ({IMPUTING_COMPONENTS} components)"
        how += ", which inflates the explained share"
        if not settled:
            how += f", and had not settled after {filling_plan(*values.shape)[0]:,} rounds"
    why = f" Dropping incomplete rows would lose {rows}." if method == "auto" else ""
    notes = [f"Filled {messages.count(len(gaps[0]), 'missing cell')} with {how}.{why}"]
    if not usable.all():
        notes.append(
            f"Dropped {messages.count(int((~usable).sum()), 'row')} with no values at all."
        )
    return Completed(values, usable, incomplete[usable], notes)


def _find_gaps(values: Matrix) -> tuple[Mask, Mask, Indices]:
    """Return which rows miss a value, which have any value, and each column's count of gaps."""
    height, width = values.shape
    incomplete, usable = np.zeros(height, bool), np.ones(height, bool)
    by_column = np.zeros(width, np.intp)
    for rows in row_blocks(height, width):
        if (gaps := np.isnan(values[rows])).any():
            incomplete[rows], usable[rows] = gaps.any(axis=1), ~gaps.all(axis=1)
            by_column += gaps.sum(axis=0)
    return incomplete, usable, by_column


def _filled_with_means(values: Matrix) -> tuple[Floats, tuple[Indices, Indices]]:
    """Return a copy with each gap set to its column's mean, and the gaps' rows and columns."""
    filled, places = allocate(*values.shape), []
    for columns in row_blocks(*values.shape[::-1]):
        strip = values[:, columns]
        gaps = np.isnan(strip)
        filled[:, columns] = np.where(gaps, np.nanmean(strip, axis=0), strip)
        places.append(np.argwhere(gaps) + np.array([0, columns.start]))
    return filled, tuple(np.vstack(places).T)


def filling_plan(rows: int, columns: int) -> tuple[int, float]:
    """Return the most rounds of iterative filling for a table of this size, and their seconds."""
    each = costs.leading_components(rows, columns) + 3 * costs.one_pass(rows, columns)
    rounds = min(max(int(MOST_SECONDS / each), FEWEST_ROUNDS), MOST_ROUNDS)
    return rounds, rounds * each


def impute_by_pca(values: Floats, gaps: tuple[Indices, Indices], scale: Scale) -> bool:
    """Refill the gaps, in place, from a shrunken low-rank fit until they settle; say if they did.

    The method is Josse and Husson's (2012), as in R's missMDA.
    """
    rows, columns = gaps
    rounds, _ = filling_plan(*values.shape)
    for done in range(rounds):
        report(done / rounds)
        centered = center_table(values, scale)
        n, p = len(values), int((~centered.constant).sum())
        k = min(IMPUTING_COMPONENTS, p - 1, n - 2)
        if k < 1:
            return True
        eigenvalues, weights = choose_solver(*values.shape)(centered, k + 1)
        left_over = max(centered.variances.sum() - eigenvalues[:k].sum(), 0)
        noise = min(n * p / min(p, n - 1) * left_over / ((n - 1 - k) * (p - k)), eigenvalues[k])
        shrinkage = 1 - noise / np.maximum(eigenvalues[:k], np.finfo(float).tiny)
        scores = centered.rotate(weights[:, :k]) * shrinkage
        fitted = np.einsum("ik,ik->i", scores[rows], weights[columns, :k])
        refilled = centered.mean[columns] + fitted * centered.divisor[columns]
        moved = np.abs(refilled - values[rows, columns])
        values[rows, columns] = refilled
        if ((moved <= SETTLED * centered.sd[columns]) | centered.constant[columns]).all():
            return True
    return False
