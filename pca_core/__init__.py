"""Tables and the mathematics of PCA. Start reading at `pca/__init__.py`."""

from pca_core.analysis import Analysis, analyze
from pca_core.dialect import Dialect
from pca_core.errors import DataError, FormatError, ReadError
from pca_core.pca.fit import fit
from pca_core.pca.result import Result
from pca_core.reading import read_table
from pca_core.recipe import Keep, Pivot, Recipe, Roles
from pca_core.table import Table

__all__ = [
    "Analysis",
    "DataError",
    "Dialect",
    "FormatError",
    "Keep",
    "Pivot",
    "ReadError",
    "Recipe",
    "Result",
    "Roles",
    "Table",
    "analyze",
    "fit",
    "read_table",
]
