"""The one place where the page gets its tables and analyses.

What is held in memory is only a cache: any worker can rebuild it from the data folder.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, cast

import pyarrow as pa
from cachetools import Cache, LRUCache, cached

from pca_core import Analysis, DataError, Dialect, Recipe, Table, read_table
from pca_core.analysis import analyze_arranged, shape
from pca_core.examples import EXAMPLES
from pca_core.questions import Question, Situation, open_questions
from pca_core.reading import Format, Preview, preview
from pca_core.reading.formats import likely_cells
from pca_core.roles.columns import Column, assign_roles
from pca_server.jobs import HeavyJobs, Resampler
from pca_server.settings import MB, Settings
from pca_server.sharing.short_links import ShortLinks
from pca_server.state import Source, State
from pca_server.storage.disk import Disk
from pca_server.storage.disk_cache import DiskCache
from pca_server.storage.memory_size import bytes_held
from pca_server.storage.table_cache import load_table, save_table
from pca_server.storage.uploads import UploadRecord, Uploads

MOST_ENTRIES = 2000


class Dataset(NamedTuple):
    """How an example or an upload is introduced to the user."""

    title: str
    description: str = ""
    credit: str = ""


class Backend:
    """One worker's access to uploads, links, tables and analyses, shared by its threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.disk = Disk(settings.data_dir, settings.max_disk_mb * MB)
        self.uploads = Uploads(self.disk)
        self.short_links = ShortLinks(self.disk)
        self.disk_cache = DiskCache(self.disk)
        self.resampler = Resampler(self.disk_cache)
        self.heavy_jobs = HeavyJobs(settings.max_heavy_jobs)
        capacity = settings.cache_mb * MB

        def weight(value: object) -> float:
            """Return a value's size, clamped so that the cache holds 4 to MOST_ENTRIES values."""
            return min(max(bytes_held(value), capacity / MOST_ENTRIES), capacity / 4)

        self._memory: LRUCache[Any, object] = LRUCache(capacity, weight)
        # With a condition, threads that want the same value wait for one of them to compute it.
        self._guard = threading.Condition()
        self._remember = cached(self._memory, key=lambda key, _: key, condition=self._guard)(
            lambda _, compute: compute()
        )

    def remember[T](self, source: Source, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """Return the cached value for a source and key, computing it if need be.

        Raises DataError if the source is an upload that has been deleted.
        """
        if source.kind == "data":
            self.uploads.path(source.name)  # any worker may have deleted it
        return cast(T, self._remember((source, *key), compute))

    def record(self, upload: str) -> UploadRecord:
        return self.remember(Source("data", upload), (), partial(self.uploads.record, upload))

    def dataset(self, source: Source) -> Dataset:
        if source.kind == "data":
            return Dataset(self.record(source.name).name)
        example = EXAMPLES[source.name]
        return Dataset(example.title, example.description, example.credit)

    def second_file(self, state: State) -> str | None:
        """Return the id of the state's second upload, or None if there is none or it is gone."""
        upload = state.view.explore.second_file
        return upload if upload and upload in self.uploads else None

    def preview(self, source: Source, dialect: Dialect) -> tuple[Format, Preview]:
        return self.remember(
            source, ("preview", dialect), lambda: self._open(preview, source, dialect)
        )

    def table(self, source: Source, dialect: Dialect) -> Table:
        return self.remember(source, ("table", dialect), lambda: self._read(source, dialect))

    def arranged(
        self, source: Source, dialect: Dialect, recipe: Recipe
    ) -> tuple[Table, list[Column]]:
        """Return the table as the recipe shapes it, and its columns with their roles."""
        shaping = recipe.shaping
        table = self.remember(
            source,
            ("shaped", dialect, shaping),
            lambda: shape(self.table(source, dialect), shaping),
        )
        key = ("roles", dialect, shaping, recipe.roles)
        return table, self.remember(source, key, lambda: assign_roles(table, recipe.roles))

    def analysis(self, source: Source, dialect: Dialect, recipe: Recipe) -> Analysis:
        def fit() -> Analysis:
            table, columns = self.arranged(source, dialect, recipe)
            with self.heavy_jobs.turn(table.values.size):
                analysis = analyze_arranged(table, columns, recipe, self._remembered_analyses())
                analysis.result.components  # noqa: B018 (lazy, so compute it within the turn)
            return analysis

        return self.remember(source, ("analysis", dialect, recipe), fit)

    def question(self, state: State) -> Question | None:
        """Return the first question about the table that the user has not answered, if any."""
        source, dialect, recipe = state.source, state.dialect, state.recipe

        def ask() -> Question | None:
            analysis = None
            with suppress(DataError):
                analysis = self.analysis(source, dialect, recipe)
            file = self.table(source, dialect)
            table, columns = self.arranged(source, dialect, recipe)
            situation = Situation(dialect, recipe, file, table, columns, analysis)
            return next(open_questions(situation, state.answered), None)

        try:
            return self.remember(source, ("question", dialect, recipe, state.answered), ask)
        except DataError:  # there is no table to ask about
            return None

    def delete(self, upload: str) -> None:
        """Delete an upload and those attached to it, with their short links and caches."""
        for upload_id in (upload, *self.uploads.record(upload).attached):
            self.short_links.remove_those_to(upload_id)
            self.disk.remove(self.uploads.folder / upload_id)
            self.disk_cache.forget(upload_id)
        self.forget_deleted()

    def forget_deleted(self) -> None:
        """Drop from memory everything made from an upload that no longer exists."""
        with self._guard:
            sources = {key[0] for key in self._memory if key[0].kind == "data"}
            gone = {source for source in sources if source.name not in self.uploads}
            for key in [key for key in self._memory if key[0] in gone]:
                del self._memory[key]

    def _remembered_analyses(self) -> list[Analysis]:
        with self._guard:  # unlike LRUCache's lookup, Cache's does not mark an entry as used
            held = [Cache.__getitem__(self._memory, key) for key in self._memory]
        return [value for value in held if isinstance(value, Analysis)]

    def _read(self, source: Source, dialect: Dialect) -> Table:
        """Load a table from the disk cache, or else parse its file and cache the result."""
        if source.kind == "example":
            return EXAMPLES[source.name].table(source.shape)
        place = self.disk_cache.place(source, dialect)
        if (table := load_table(place)) is None:
            table = self._open(read_table, source, dialect)
            self.disk_cache.save(place, table.nbytes, partial(save_table, table))
            table = load_table(place) or table  # memory-mapped, so that the workers share it
            pa.default_memory_pool().release_unused()
        return table

    def _open[T](self, reader: Callable[..., T], source: Source, dialect: Dialect) -> T:
        """Call a reader on an upload's file, waiting for a turn if the file is large."""
        path = self.uploads.path(source.name)
        with self.heavy_jobs.turn(likely_cells(path)):
            return reader(path, dialect, self.settings.read_limits)
