"""Each feature through Python, beside pandas, numpy or scikit-learn doing the same."""

import io
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import scale

from benchmarks.measuring import Row, Shape, clustered, seconds, side_by_side, write_table
from pca_core import Analysis, Recipe, analyze, read_table
from pca_core.blocks import Floats
from pca_core.export import Export, files
from pca_core.statistics.columns import loadings_of, varimax
from pca_core.statistics.experiments import fit_in_other_unit, fit_pair, rebuild_row
from pca_core.statistics.outliers import distances
from pca_core.statistics.resampling import resample
from pca_core.statistics.supplementary import associations, project

MOST_SHEET_CELLS, MOST_SHEET_COLUMNS = 1_000_000, 16_000


def write_forms(shape: Shape, folder: Path) -> dict[str, Path]:
    """Write a random table as clean CSV, messy CSV, xlsx and Parquet, and return the paths.

    The messy one has a title, semicolons, decimal commas, gaps, a <LOD and a comment.
    """
    frame = clustered(shape)
    sheet = frame.iloc[:, -MOST_SHEET_COLUMNS:]
    sheet.head(MOST_SHEET_CELLS // sheet.shape[1]).to_excel(folder / "t.xlsx", index=False)
    frame.to_parquet(folder / "t.parquet")
    frame.loc[::50, "m2"] = np.nan
    lines = frame.to_csv(sep=";", decimal=",", index=False).splitlines()
    lines[-9] = "<LOD;" + lines[-9].partition(";")[2]
    lines.insert(len(lines) // 2, "# second day")
    (folder / "messy.csv").write_text("\r\n".join(["Größen", *lines]), "cp1252", newline="")
    return {
        "clean CSV": write_table(shape, folder / "clean.csv"),
        "messy CSV": folder / "messy.csv",
        "xlsx": folder / "t.xlsx",
        "Parquet": folder / "t.parquet",
    }


def each_function(shape: Shape, folder: Path) -> Iterator[Row]:
    forms = write_forms(shape, folder)
    messy_options = {"sep": ";", "decimal": ",", "skiprows": 1, "comment": "#", "na_values": "<LOD"}
    by_pandas: dict[str, Callable[[Path], object]] = {
        "clean CSV": pd.read_csv,
        "messy CSV": partial(pd.read_csv, encoding="cp1252", **messy_options),
        "xlsx": partial(pd.read_excel, engine="calamine"),
        "Parquet": pd.read_parquet,
    }
    for form, path in forms.items():
        yield side_by_side(
            f"Read {form}", partial(read_table, path), partial(by_pandas[form], path)
        )

    gappy = read_table(forms["messy CSV"])
    yield side_by_side(
        "Fill with means, and fit",
        lambda: analyze(gappy, Recipe(missing="mean")).result.eigenvalues,
        lambda: PCA().fit(scale(SimpleImputer().fit_transform(gappy.values[:, :-1]))),
    )
    yield side_by_side("Fill by iterative PCA", lambda: analyze(gappy, Recipe(missing="iterative")))
    analysis = analyze(read_table(forms["clean CSV"]))
    yield from _statistics(analysis)
    yield from _exports(analysis)


def _statistics(analysis: Analysis) -> Iterator[Row]:
    result, values = analysis.result, analysis.table.values[:, :-1]
    model, weights = PCA(3).fit(scale(values)), result.leading(3).weights

    def their_distances() -> tuple[Floats, Floats]:
        scores = model.transform(z := scale(values))
        return (scores**2 / model.explained_variance_).sum(1), (
            (z - model.inverse_transform(scores)) ** 2
        ).sum(1)

    yield side_by_side("T² and Q", lambda: distances(result, 3), their_distances)
    yield side_by_side("Varimax", lambda: varimax(loadings_of(result, weights)))
    yield side_by_side(
        "Other columns", lambda: associations(analysis, result.centered.rotate(weights))
    )
    yield side_by_side("Project a second file", lambda: project(analysis, analysis.table))
    yield side_by_side(
        "Lab: move a point",
        lambda: fit_pair(result, np.arange(2), np.ones(2), {0: (1, 1)}).components,
    )
    yield side_by_side(
        "Lab: change a unit", lambda: fit_in_other_unit(result, 0, 10, "center", True).components
    )
    yield side_by_side("Lab: rebuild a row", lambda: rebuild_row(result, 0, 2))

    random, found = np.random.default_rng(), cache(partial(resample, result))
    taken = seconds(found)

    def their_replicates() -> None:
        PCA().fit(scale(random.permuted(values, axis=0)))
        PCA().fit(scale(values[random.integers(len(values), size=len(values))]))

    if pairs := (found().shuffles + found().resamples) / 2:
        theirs = side_by_side("", their_replicates).ours
        yield Row("One shuffle and one bootstrap resample", taken / pairs, theirs)


def _exports(analysis: Analysis) -> Iterator[Row]:
    resampled = resample(analysis.result)

    def write(name: str) -> None:
        export = Export(analysis, "", analysis.result.leading(3).weights, "", lambda: resampled)
        files(export)[name](io.BytesIO())

    scores = analysis.result.scores(3).assign(T2=np.pi, Q=np.e, group="a")
    yield side_by_side("Write scores.csv", partial(write, "scores.csv"), scores.to_csv)
    frame = analysis.table.to_frame()
    yield side_by_side("Write pca_input.csv", partial(write, "pca_input.csv"), frame.to_csv)
    yield side_by_side("Write tables.xlsx", partial(write, "tables.xlsx"))
