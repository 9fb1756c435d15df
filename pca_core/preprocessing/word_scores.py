"""Apply the numbers that the user has given to the words of text columns."""

from collections.abc import Sequence
from dataclasses import replace

from pca_core.blocks import allocate
from pca_core.errors import DataError
from pca_core.reading.cells.answers import with_scores
from pca_core.recipe import Scoring
from pca_core.table import Table


def with_scorings(table: Table, scorings: Sequence[Scoring]) -> Table:
    """Return the table with numbers for the words of the scored columns; a copy, if any are."""
    if not scorings:
        return table
    scores = {scoring.column: dict(scoring.scores) for scoring in scorings}
    if unfit := sorted(scores.keys() - table.texts.keys()):
        raise DataError(f"Column {unfit[0] + 1:,} holds no words to put in order.")
    values = allocate(*table.values.shape)
    values[:] = table.values
    return with_scores(replace(table, values=values), scores, scores.keys())
