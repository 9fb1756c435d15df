"""A paragraph for a paper's methods section."""

import numpy as np

from pca_core import wording
from pca_core.analysis import dropped_rows
from pca_core.exporting.export import Export
from pca_core.version import VERSION

SIGNATURE = "Principal component analysis was done with Eigenlens"
SCALING = {
    "standardize": "centered and divided by its standard deviation, so the PCA is of the "
    "correlation matrix",
    "center": "centered but not scaled, so the PCA is of the covariance matrix",
    "pareto": "centered and divided by the square root of its standard deviation (Pareto scaling)",
}


def methods(export: Export) -> str:
    analysis, result, k = export.analysis, export.result, export.k
    table, shares = analysis.table, [f"{100 * share:.1f}%" for share in result.shares[:k]]
    reasons = [f"{len(rows):,} {reason}" for reason, rows in dropped_rows(analysis).items()]
    has_gaps = len(analysis.incomplete) or analysis.imputed.any()
    sentences = [
        f"{SIGNATURE} {VERSION} on {wording.quoted(export.title)}, a table of {len(table):,} "
        f"rows and {len(table.names):,} columns.",
        f"It used {len(result.rows):,} rows and {len(result.columns):,} columns: "
        f"{wording.named(list(result.columns), 12)}.",
        reasons and f"Rows left out: {wording.listing(reasons)}.",
        *analysis.notes,
        not has_gaps and "No values were missing in the rows and columns used.",
        f"Each column was {SCALING[result.scale]}. Variances use the divisor n − 1.",
        f"Of {wording.count(result.rank, 'component')}, {k:,} {'was' if k == 1 else 'were'} kept "
        f"{export.kept_by}, holding {100 * result.shares[:k].sum():.1f}% of the variance"
        + (f" ({wording.listing(shares, 8)})." if k > 1 else "."),
        _signs(export),
        export.varimax
        and "The kept components were then rotated by varimax with Kaiser normalization.",
        export.new_rows
        and f"Another {wording.count(len(export.new_rows.rows), 'row')} took no part in the fit, "
        "and were projected with the fitted means and scales.",
    ]
    return " ".join(sentence for sentence in sentences if sentence and isinstance(sentence, str))


def _signs(export: Export) -> str:
    rule = "Signs were set so that each component's weights sum to more than 0"
    if len(export.weights) == 2:
        rule = (
            "Signs were set so that PC1's weights sum to more than 0, and PC2 is PC1 turned by 90°"
        )
    flipped = [f"PC{n + 1}" for n in np.flatnonzero(export.signs < 0)]
    return rule + (f", and then reversed for {wording.listing(flipped, 10)}." if flipped else ".")
