"""Every table that can be exported. The first column of each holds its rows' names."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis, dropped_rows
from pca_core.blocks import Floats, allocate, in_one_piece, submatrix
from pca_core.errors import DataError
from pca_core.export.contents import Export
from pca_core.roles.columns import columns_with_role
from pca_core.roles.row_labels import row_labels
from pca_core.statistics import retention
from pca_core.statistics.adequacy import adequacy
from pca_core.statistics.columns import Quantity, to_rotated_scores, varimax
from pca_core.statistics.groups import centroids
from pca_core.statistics.outliers import distances, limits
from pca_core.statistics.supplementary import associations
from pca_core.table import distinct_names

MOST_BESIDE_SCORES = 20
Makers = dict[str, Callable[[], pd.DataFrame]]


def tables(export: Export) -> Makers:
    """For each table that applies to this export, by name, the function that makes it."""
    analysis = export.analysis
    makers: dict[str, Callable[[Export], pd.DataFrame]] = {
        "eigenvalues": _eigenvalues,
        **{quantity: partial(_by_column, quantity) for quantity in get_args(Quantity)},
        "scores": _scores,
        "row_quality": _row_quality,
        "columns": _columns,
        "statistics": _statistics,
        "how_many": _how_many,
        "weight_intervals": _weight_intervals,
    }
    optional = [
        (
            "supplementary",
            _supplementary,
            columns_with_role(analysis.columns, "supplementary")
            or columns_with_role(analysis.columns, "group"),
        ),
        ("centroids", _centroids, columns_with_role(analysis.columns, "group")),
        ("varimax", _varimax, export.varimax),
        ("projected_scores", _projected, export.new_rows),
        ("selected_rows", _selected, export.selected is not None),
        ("dropped_rows", _dropped, len(analysis.rows) < len(analysis.table)),
    ]
    makers |= {name: make for name, make, applies in optional if applies}
    return {name: partial(make, export) for name, make in makers.items()}


def prepared_input(export: Export) -> pd.DataFrame:
    """The numbers that were fitted, before centering.

    Constant columns are left out, since R cannot scale them.
    """
    centered = export.result.centered
    varying = np.flatnonzero(~centered.constant)
    values = in_one_piece(submatrix(centered.values, None, varying))
    numbering, *names = _distinct(["row", *export.result.columns[varying]])
    rows = pd.Index(export.analysis.rows + 1, name=numbering)
    return pd.DataFrame(values, rows, names, copy=False).reset_index()


def _distinct(names: Sequence[str]) -> list[str]:
    """Make column names unique. In a clash the first, which may be the user's, is renamed."""
    *others, first = distinct_names([*names[1:], names[0]])
    return [first, *others]


def _frame(columns: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    names, values = zip(*columns, strict=True)
    return pd.DataFrame(dict(zip(_distinct(names), values, strict=True)), copy=False)


def _named(names: Iterable[str], matrix: Floats, prefix: str = "") -> list[tuple[str, Floats]]:
    """Pair each column of a matrix with its name, for `_frame`."""
    return [(prefix + name, column) for name, column in zip(names, matrix.T, strict=True)]


def _labels(export: Export) -> tuple[str, Any]:
    """The name and the cells of the column that labels the fitted rows."""
    return str(export.result.rows.name), _as_typed(export.result.rows)


def _of_table(analysis: Analysis, column: int) -> tuple[str, Any]:
    """The name of one of the table's columns, and its cells in the fitted rows."""
    cells = analysis.of_fitted(analysis.table.column(column))
    return analysis.table.names[column], _as_typed(cells)


def _as_typed(cells: Any) -> Any:
    """Convert cells that are all whole numbers to integers, so that long ids get no exponent."""
    is_whole = cells.dtype.kind == "f" and not ((cells % 1 > 0) | (np.abs(cells) > 2**53)).any()
    return pd.array(cells, "Int64") if is_whole else cells


def _eigenvalues(export: Export) -> pd.DataFrame:
    return export.result.variance_table.reset_index(names="component")


def _by_column(quantity: Quantity, export: Export) -> pd.DataFrame:
    values = export.loadings.quantity(quantity)
    return _frame([("column", export.result.columns), *_named(export.loadings.names, values)])


def _scores(export: Export) -> pd.DataFrame:
    analysis, (t2, q, _) = export.analysis, export.distances
    label = _labels(export)
    columns: list[tuple[str, Any]] = [
        label,
        *_named(export.loadings.names, export.scores),
        ("T2", t2),
        ("Q", q),
    ]
    if export.varimax:
        rotated, turn = varimax(export.loadings)
        columns += _named(rotated.names, export.scores @ to_rotated_scores(export.loadings, turn))
    if columns_with_role(analysis.columns, "label"):
        columns.append(("row", analysis.rows + 1))
    if analysis.imputed.any():
        columns.append(("imputed", analysis.imputed))
    if export.selected is not None:
        columns.append(("selected", analysis.of_fitted(export.selected)))
    beside = sorted(
        columns_with_role(analysis.columns, "label") + columns_with_role(analysis.columns, "group")
    )
    beside += columns_with_role(analysis.columns, "supplementary")[:MOST_BESIDE_SCORES]
    columns += [_of_table(analysis, n) for n in beside if analysis.table.names[n] != label[0]]
    return _frame(columns)


def _row_quality(export: Export) -> pd.DataFrame:
    cos2, percents = allocate(*export.scores.shape), allocate(*export.scores.shape)
    np.square(export.scores, out=percents)
    np.divide(percents, export.distances.squared_length.clip(1e-300)[:, None], out=cos2)
    percents *= 100 / percents.sum(0)
    names = export.loadings.names
    return _frame(
        [_labels(export), *_named(names, cos2, "cos2 "), *_named(names, percents, "contribution ")]
    )


def _columns(export: Export) -> pd.DataFrame:
    result = export.result
    fitted = pd.DataFrame(
        {"mean": result.mean, "sd": result.sd, "communality": export.loadings.communalities}
    )
    with suppress(DataError):
        fitted["KMO"] = adequacy(result).kmo_by_column
    every = pd.DataFrame(
        [(column.name, column.role, str(column.reason)) for column in export.analysis.columns],
        columns=["column", "role", "reason"],
    )
    return every.join(fitted, on="column")


def _statistics(export: Export) -> pd.DataFrame:
    t2, t2_new, q = limits(export.result, export.k)
    found: dict[str, float | None] = {
        "components kept": export.k,
        "T2 limit, 95%": t2,
        "T2 limit for new rows, 95%": t2_new,
        "Q limit, 95%": q,
    }
    with suppress(DataError):
        kmo, _, chi_square, freedom, p_value = adequacy(export.result)
        found |= {
            "KMO": kmo,
            "Bartlett chi-square": chi_square,
            "Bartlett df": freedom,
            "Bartlett p": p_value,
        }
    resampled = export.resampled()
    found |= {
        "parallel analysis replicates": resampled.shuffles,
        "bootstrap replicates": resampled.resamples,
    }
    return _frame([("statistic", list(found)), ("value", np.array(list(found.values()), float))])


def _how_many(export: Export) -> pd.DataFrame:
    result, resampled = export.result, export.resampled()
    lines = {
        "noise 95th percentile": resampled.noise[1],
        "Kaiser": retention.kaiser_line(result),
        "broken stick": retention.broken_stick(result),
        "bootstrap low": resampled.eigenvalues[0],
        "bootstrap high": resampled.eigenvalues[1],
    }
    return _eigenvalues(export)[["component", "eigenvalue"]].assign(
        **{name: pd.Series(line) for name, line in lines.items()}
    )


def _weight_intervals(export: Export) -> pd.DataFrame:
    intervals = export.resampled().weights
    columns: list[tuple[str, Any]] = [("column", export.result.columns)]
    for n in range(min(export.k, intervals.shape[-1])):
        columns += _named(
            [f"PC{n + 1} low", f"PC{n + 1} high"], np.sort(intervals[:, :, n].T * export.signs[n])
        )
    return _frame(columns)


def _supplementary(export: Export) -> pd.DataFrame:
    rows = [
        [export.analysis.table.names[column], "correlation" if measure == "r" else "eta2", *values]
        for column, measure, values in associations(export.analysis, export.scores)
    ]
    return pd.DataFrame(rows, columns=["column", "measure", *export.loadings.names])


def _centroids(export: Export) -> pd.DataFrame:
    analysis, rows = export.analysis, []
    for column in columns_with_role(analysis.columns, "group"):
        codes, levels = analysis.table.groups(column)
        sizes, middles = centroids(export.scores, analysis.of_fitted(codes))
        rows += [
            [levels[n], analysis.table.names[column], sizes[n], *middles[n]]
            for n in np.flatnonzero(sizes)
        ]
    return pd.DataFrame(rows, columns=["group", "column", "rows", *export.loadings.names])


def _varimax(export: Export) -> pd.DataFrame:
    rotated, _ = varimax(export.loadings)
    return _frame(
        [
            ("column", export.result.columns),
            *_named(rotated.names, rotated.correlations),
            ("communality", rotated.communalities),
        ]
    )


def _projected(export: Export) -> pd.DataFrame:
    assert export.new_rows
    centered, labels, rows, _ = export.new_rows
    t2, q, _ = distances(export.result, export.k, centered)
    scores = _named(export.loadings.names, centered.rotate(export.weights))
    return _frame([("name", labels), *scores, ("T2", t2), ("Q", q), ("row", rows + 1)])


def _selected(export: Export) -> pd.DataFrame:
    """The selected rows, with all their columns and their scores; blank scores if not fitted."""
    assert export.selected is not None
    analysis, table = export.analysis, export.analysis.table
    rows = np.flatnonzero(export.selected)
    scores = np.full((len(rows), export.k), np.nan)
    scores[np.isin(rows, analysis.rows)] = export.scores[analysis.of_fitted(export.selected)]
    values = in_one_piece(submatrix(table.values, rows))
    cells = [
        (name, table.texts[n].array[rows] if n in table.texts else _as_typed(values[:, n]))
        for n, name in enumerate(table.names)
    ]
    return _frame([("row", rows + 1), *cells, *_named(export.loadings.names, scores)])


def _dropped(export: Export) -> pd.DataFrame:
    analysis = export.analysis
    parts = [
        _frame(
            [
                ("name", _as_typed(row_labels(analysis.table, analysis.columns, rows))),
                ("row", rows + 1),
                ("reason", reason),
            ]
        )
        for reason, rows in dropped_rows(analysis).items()
    ]
    return pd.concat(parts).sort_values("row")
