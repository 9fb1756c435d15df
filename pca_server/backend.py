"""The one place where the page gets its tables and analyses.

What is held in memory is only a cache: any worker can rebuild it from the store.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from cachetools import Cache, LRUCache, cached

from pca_core import Analysis, DataError, Dialect, Recipe, Table, costs
from pca_core.analysis import analyze_arranged, shape
from pca_core.examples import EXAMPLES
from pca_core.preprocessing.missing import filling_plan
from pca_core.questions import Question, Situation, open_questions
from pca_core.reading import Format, Preview
from pca_core.roles.columns import Column, assign_roles
from pca_core.statistics import resampling
from pca_core.statistics.resampling import Resampled
from pca_server.settings import MB, Settings
from pca_server.sharing.short_links import ShortLinks
from pca_server.state import Source, State
from pca_server.storage.condition import StorageCondition, working_folder
from pca_server.storage.disk import Disk
from pca_server.storage.disk_cache import DiskCache
from pca_server.storage.files import TableFile
from pca_server.storage.memory_size import bytes_held
from pca_server.storage.store import Store
from pca_server.storage.uploads import GONE, UploadRecord, Uploads
from pca_server.work.jobs import Jobs, announce

MOST_ENTRIES = 2000
LISTED_SECONDS = (
    600  # how long a mere list of uploads may go on naming one that another copy deleted
)
Key = tuple[object, ...]


class Dataset(NamedTuple):
    """How an example or an upload is introduced to the user."""

    title: str
    description: str = ""
    credit: str = ""
    terms: str = ""  # a note that must go wherever the data goes


class Backend:
    """One worker's access to uploads, links, tables and analyses, shared by its threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.disk = Disk(working_folder(settings), settings.max_disk_mb * MB)
        store = Store(settings.data_dir, settings.store)
        self.storage = StorageCondition(store, settings)
        self.uploads, self.short_links = Uploads(store, self.disk), ShortLinks(store, self.disk)
        self.disk_cache = DiskCache(self.disk, self.uploads)
        self.jobs = Jobs(settings.max_heavy_jobs, settings.threads)
        capacity = settings.cache_bytes

        def weight(value: object) -> float:
            """Return a value's size, clamped so that the cache holds 4 to MOST_ENTRIES values."""
            return min(max(bytes_held(value), capacity / MOST_ENTRIES), capacity / 4)

        self._memory: LRUCache[Any, object] = LRUCache(capacity, weight)
        # With a condition, threads that want the same value wait for one of them to compute it.
        self._guard = threading.Condition()
        self._remember = cached(self._memory, key=lambda key, _: key, condition=self._guard)(
            lambda _, compute: compute()
        )

    def remember[T](self, source: Source, key: Key, compute: Callable[[], T]) -> T:
        """Return the cached value for a source and key, computing it if need be.

        Raises DataError if the source is an upload that has been deleted.
        """
        if source.kind == "data":
            self._check(source.name)  # any worker may have deleted it
        return cast(T, self._remember((source, *key), compute))

    def remember_slow[T](
        self,
        source: Source,
        key: Key,
        doing: str,
        seconds: Callable[[], float],
        compute: Callable[[], T],
    ) -> T:
        """Do as `remember`, for work that may belong in the queue. `seconds` estimates it."""
        # Before `remember`, since that would wait for a job that is computing the same.
        if not self._holds(source, key):
            announce(doing, seconds())
        return self.remember(source, key, compute)

    def record(self, upload: str) -> UploadRecord:
        self._check(upload)
        return self.listed_record(upload)

    def listed_record(self, upload: str) -> UploadRecord:
        """Return a record for a list of many, without asking a bucket about each one every time."""
        if not self.uploads.exists(upload, LISTED_SECONDS):
            raise DataError(GONE)
        key = (Source("data", upload),)
        return cast(UploadRecord, self._remember(key, partial(self.uploads.record, upload)))

    def note_use(self, upload: str) -> None:
        """Postpone the expiry of an upload, and of the whole if it is a part of one."""
        for used in filter(None, (upload, self.record(upload).whole)):
            self.uploads.note_use(used)

    def dataset(self, source: Source) -> Dataset:
        if source.kind == "data":
            record = self.record(source.name)
            return Dataset(record.name, terms=record.terms)
        example = EXAMPLES[source.name]
        return Dataset(example.title, example.description, example.credit, example.terms)

    def second_file(self, state: State) -> str | None:
        """Return the id of the state's second upload, or None if there is none or it is gone."""
        upload = state.view.explore.second_file
        return upload if upload and upload in self.uploads else None

    def file(self, upload: str) -> TableFile:
        record = None if upload in self.uploads.arriving else self.record(upload)
        return TableFile(upload, record, self.uploads, self.settings.read_limits)

    def preview(self, source: Source, dialect: Dialect) -> tuple[Format, Preview]:
        file = self.file(source.name)
        dialect = file.allowed(dialect)
        key, read = ("preview", dialect), partial(file.preview, dialect)
        return self.remember_slow(
            source, key, "Reading the file", lambda: file.reading_seconds, read
        )

    def table(self, source: Source, dialect: Dialect) -> Table:
        if source.kind == "example":
            return self.remember(
                source, ("table",), lambda: EXAMPLES[source.name].table(source.shape)
            )
        file = self.file(source.name)
        dialect = file.allowed(dialect)
        key, read = ("table", dialect), partial(file.table, dialect, self.disk_cache)
        return self.remember_slow(
            source, key, "Reading the file", lambda: file.reading_seconds, read
        )

    def arranged(
        self, source: Source, dialect: Dialect, recipe: Recipe
    ) -> tuple[Table, list[Column]]:
        """Return the table as the recipe shapes it, and its columns with their roles."""
        shaping, table = recipe.shaping, self.table(source, dialect)
        if shaping != Recipe():
            seconds, work = (
                partial(costs.reshaping, *table.values.shape),
                partial(shape, table, shaping, self.settings.read_limits),
            )
            table = self.remember_slow(
                source, ("shaped", dialect, shaping), "Reshaping", seconds, work
            )
        key = ("roles", dialect, shaping, recipe.roles)
        return table, self.remember(source, key, lambda: assign_roles(table, recipe.roles))

    def analysis(self, source: Source, dialect: Dialect, recipe: Recipe) -> Analysis:
        is_filling = recipe.missing == "iterative"

        def seconds() -> float:
            size = self.arranged(source, dialect, recipe)[0].values.shape
            return (
                costs.handling(*size)
                + costs.all_components(*size)
                + (filling_plan(*size)[1] if is_filling else 0)
            )

        def fit() -> Analysis:
            table, columns = self.arranged(source, dialect, recipe)
            analysis = analyze_arranged(table, columns, recipe, self._remembered_analyses())
            analysis.result.components  # noqa: B018 (lazy, so compute it within the job)
            return analysis

        doing = "Filling the gaps" if is_filling else "Fitting"
        return self.remember_slow(source, ("analysis", dialect, recipe), doing, seconds, fit)

    def resampled(self, source: Source, dialect: Dialect, recipe: Recipe) -> Resampled:
        key = "resampled", dialect, recipe

        def seconds() -> float:
            if self.disk_cache.find(source, key):
                return 0
            return resampling.plan(self.analysis(source, dialect, recipe).result).seconds

        def load_or_resample() -> Resampled:
            if found := self.disk_cache.find(source, key):
                with suppress(FileNotFoundError), np.load(found / "answer.npz") as stored:
                    return Resampled(*(stored[field][()] for field in Resampled._fields))
            answer = resampling.resample(self.analysis(source, dialect, recipe).result)
            parts, size = answer._asdict(), answer.weights.nbytes
            self.disk_cache.save(source, key, size, lambda to: np.savez(to / "answer.npz", **parts))
            return answer

        return self.remember_slow(source, key, "Resampling", seconds, load_or_resample)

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
        """Delete an upload, its parts and those attached to it, with their links and caches."""
        others = self.uploads.marks(upload, "part")
        with suppress(DataError):  # a record that is damaged or missing must not keep the rest
            others += self.uploads.record(upload).attached
        self.uploads.withdraw(upload)
        for other in others:
            self.delete(other)
        for key in self.uploads.marks(upload, "link"):
            self.short_links.remove(key)
        self.uploads.remove(upload)
        self.forget(upload)

    def forget(self, upload: str) -> None:
        """Drop all that was made from an upload. Memory goes first, since it maps the files."""
        with self._guard:
            for key in [key for key in self._memory if key[0] == Source("data", upload)]:
                del self._memory[key]
        self.disk_cache.forget(upload)

    def forget_deleted(self) -> None:
        """Drop what was made from the uploads that another worker has deleted."""
        with self._guard:
            held = {key[0].name for key in self._memory if key[0].kind == "data"}
        for upload in held | (self.disk_cache.sources() - EXAMPLES.keys()):
            if upload not in self.uploads:
                self.forget(upload)

    def _check(self, upload: str) -> None:
        if upload not in self.uploads:
            if self._holds(Source("data", upload), ()):  # its record, so it was here before
                self.forget(upload)
            raise DataError(GONE)

    def _holds(self, source: Source, key: Key) -> bool:
        with self._guard:
            return (source, *key) in self._memory

    def _remembered_analyses(self) -> list[Analysis]:
        with self._guard:  # unlike LRUCache's lookup, Cache's does not mark an entry as used
            held = [Cache.__getitem__(self._memory, key) for key in self._memory]
        return [value for value in held if isinstance(value, Analysis)]
