"""The one place where the page gets its data. Any worker can rebuild anything from the folder."""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached

from pca_core import Analysis, Dialect, Recipe, Result, Table, read_table
from pca_core.analysis import analyze_arranged, arrange
from pca_core.centering import Centered
from pca_core.examples import EXAMPLES
from pca_core.reading import Preview, preview
from pca_core.roles import Column
from pca_server.jobs import Resampler
from pca_server.links import Links
from pca_server.settings import Settings
from pca_server.state import Source
from pca_server.table_cache import TableCache
from pca_server.uploads import Uploads

T = TypeVar("T")
MOST_ENTRIES = 500


class Dataset(NamedTuple):
    title: str
    description: str = ""
    credit: str = ""


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.uploads = Uploads(settings.data_dir / "uploads")
        self.links = Links(settings.data_dir / "links")
        self._tables = TableCache(settings.data_dir / "cache")
        self.resampler = Resampler(self._tables.folder / "resampling")
        capacity = settings.cache_mb * 1e6

        def weight(value: object) -> float:
            """Nothing is too large to stay for one more request, or so small as to be free."""
            return min(max(_bytes_held(value), capacity / MOST_ENTRIES), capacity / 3)

        # With the condition, a class that opens one link waits for one computation.
        self._remember = cached(
            LRUCache(capacity, weight), key=lambda key, _: key, condition=threading.Condition()
        )(lambda _, compute: compute())

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return cast(T, self._remember(key, compute))

    def dataset(self, source: Source) -> Dataset:
        if source.kind == "data":
            return Dataset(self.uploads.name(source.name))
        example = EXAMPLES[source.name]
        return Dataset(example.title, example.description, example.credit)

    def preview(self, upload: str, dialect: Dialect) -> Preview:
        path, limit = self.uploads.path(upload), self.settings.max_upload_bytes
        return self.remember(("preview", upload, dialect), lambda: preview(path, dialect, limit))

    def table(self, source: Source, dialect: Dialect) -> Table:
        return self.remember(("table", source, dialect), lambda: self._read(source, dialect))

    def arranged(
        self, source: Source, dialect: Dialect, recipe: Recipe
    ) -> tuple[Table, list[Column]]:
        key = ("arranged", source, dialect, recipe.roles_in_file, recipe.transpose, recipe.roles)
        return self.remember(key, lambda: arrange(self.table(source, dialect), recipe))

    def analysis(self, source: Source, dialect: Dialect, recipe: Recipe) -> Analysis:
        key = ("analysis", source, dialect, recipe)
        return self.remember(
            key, lambda: analyze_arranged(*self.arranged(source, dialect, recipe), recipe)
        )

    def _read(self, source: Source, dialect: Dialect) -> Table:
        if source.kind == "example":
            return EXAMPLES[source.name].table(source.shape)
        path, is_shared = self.uploads.path(source.name), dialect == Dialect()
        if is_shared and (table := self._tables.load(source.name)) is not None:
            return table
        table = read_table(path, dialect, self.settings.max_upload_bytes)
        if is_shared:
            self._tables.save(source.name, table)
        return table


def _bytes_held(value: object) -> int:
    """An estimate, which counts a shared table once for each entry that keeps it alive."""
    match value:
        case np.ndarray():
            return value.nbytes
        case Table():
            return value.values.nbytes + sum(text.nbytes for text in value.texts.values())
        case Analysis():
            return _bytes_held((value.table, value.result))
        case Centered():
            return value.values.nbytes
        case Result():
            return value.centered.values.nbytes
        case tuple():
            return sum(map(_bytes_held, value))
    return 0
