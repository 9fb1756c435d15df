"""The `eigenlens` command, beside a script that does the same with pandas and scikit-learn."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.functions import write_forms
from benchmarks.measuring import Row, Shape, side_by_side
from benchmarks.servers import BASELINE, EIGENLENS, ROOT, serving

SCRIPT = """
import sys, pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
path = sys.argv[1]
table = pd.read_excel(path, engine="calamine") if path.endswith("xlsx") else pd.read_csv(path)
print(PCA().fit(StandardScaler().fit_transform(table.select_dtypes("number"))).explained_variance_)
"""


def each_command(shape: Shape, folder: Path) -> Iterator[Row]:
    forms = write_forms(shape, folder)
    fit = partial(_python, "-m", "eigenlens", "fit")
    for form in ("clean CSV", "xlsx"):
        yield side_by_side(
            f"fit, {form}", partial(fit, forms[form]), partial(_python, "-c", SCRIPT, forms[form])
        )
    yield side_by_side("fit, messy CSV", partial(fit, forms["messy CSV"]))
    yield side_by_side(
        "fit --missing iterative", partial(fit, forms["messy CSV"], "--missing", "iterative")
    )
    yield side_by_side("fit --out", partial(fit, forms["clean CSV"], "--out", folder / "out"))
    yield side_by_side("Start the server", partial(_start, EIGENLENS), partial(_start, BASELINE))


def _python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *arguments], check=True, cwd=ROOT, stdout=subprocess.DEVNULL)


def _start(target: str) -> None:
    """Start a server, wait for its first page, and stop it."""
    with serving(target, workers=1):
        pass
