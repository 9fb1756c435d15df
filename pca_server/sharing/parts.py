"""Parts of an upload, each with an id of its own: a sheet, or the table without some columns."""

import hashlib
import tempfile
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from pca_core import DataError, Dialect, Recipe, costs, messages
from pca_core.roles.columns import with_role
from pca_server.backend import Backend
from pca_server.sharing.snapshots import take_snapshot
from pca_server.state import FORMAT, Snapshot, Source, State
from pca_server.storage.extracts import without_columns, write_extract
from pca_server.storage.uploads import UploadRecord


def sheet_source(source: Source, sheet: str | None, backend: Backend) -> Source:
    """Return the source that opens another sheet of a workbook; for None, the upload itself."""
    whole_id = backend.record(source.name).whole or source.name
    whole, whole_source = backend.record(whole_id), Source("data", whole_id)
    if sheet is None or sheet == (whole.sheet or whole.opening.meant.dialect.sheet):
        return whole_source
    if sheet not in backend.preview(whole_source, whole.opening.chosen.dialect)[1].sheets:
        raise DataError(f"There is no sheet {messages.quoted(sheet)}.")
    part = Source("data", _part_id(whole_id, whole, sheet))
    if part.name not in backend.uploads:
        record = _record_of_part(whole_id, whole, State(part))
        changes = {"name": f"{whole.name}: {sheet}", "sheet": sheet, "has_file": False}
        backend.uploads.publish(part.name, record.model_copy(update=changes), path=None)
    return part


def needed_columns(state: State, backend: Backend) -> set[int]:
    """Return the file's columns without which a state would give other numbers or other rows."""
    file, recipe = backend.table(state.source, state.dialect), state.recipe
    recipes = [recipe, *([state.view.lasso.recipe] if state.view.lasso else [])]
    if any(each.pivot or each.transpose for each in recipes):
        return set(range(len(file.names)))
    needed = set()
    for each in recipes:
        table, columns = backend.arranged(state.source, state.dialect, each)
        needed |= {n for n, column in enumerate(columns) if column.role == "active"}
        needed |= {
            keep.column
            for keep in each.filters
            if keep.column < len(columns)
            and not set(keep.levels) >= set(table.groups(keep.column).levels)
        }
    return needed


def withholding(state: State, withheld: Collection[int], backend: Backend) -> State:
    """Return the same analysis, on a stored copy of its table that lacks some columns."""
    record, file = backend.record(state.source.name), backend.table(state.source, state.dialect)
    if not (
        withheld := sorted(
            set(withheld) & set(range(len(file.names))) - needed_columns(state, backend)
        )
    ):
        return state
    whole_id = record.whole or state.source.name
    part = Source("data", _part_id(whole_id, record, (state.source.name, state.dialect, withheld)))
    shared = _forgetting(take_snapshot(state, backend).meant, withheld, backend)
    shared = replace(shared, source=part)

    def store() -> None:
        with tempfile.TemporaryFile() as extract:
            write_extract(without_columns(file, set(withheld)), extract)
            extract.seek(0)
            with backend.uploads.receiving(extract, part.name) as arrival:
                opening = State(part, recipe=shared.recipe)
                changes = {"bytes": arrival.bytes, "checksum": arrival.checksum}
                described = _record_of_part(whole_id, record, opening).model_copy(update=changes)
                backend.uploads.publish(part.name, described, arrival.path)

    if not backend.uploads.is_stored(part.name):
        # Through the cache, so that two requests for one copy do not both write it.
        seconds = partial(costs.reshaping, *file.values.shape)
        backend.remember_slow(state.source, ("copy", part), "Copying the table", seconds, store)
    return shared


def _forgetting(state: State, withheld: Collection[int], backend: Backend) -> State:
    """Return a state that neither uses nor quotes these columns."""
    forget = partial(_recipe_forgetting, state, withheld, backend)
    view = state.view
    view = replace(
        view,
        colour="none" if view.colour in withheld else view.colour,
        lasso=view.lasso and replace(view.lasso, recipe=forget(view.lasso.recipe)),
        explore=replace(view.explore, second_file=None),  # it has those columns too
        column_search="",
    )
    return replace(state, dialect=Dialect(), recipe=forget(state.recipe), view=view)


def _recipe_forgetting(
    state: State, withheld: Collection[int], backend: Backend, recipe: Recipe
) -> Recipe:
    columns = backend.arranged(state.source, state.dialect, recipe)[1]
    filters = tuple(keep for keep in recipe.filters if keep.column not in withheld)
    return replace(
        recipe,
        roles=with_role(columns, withheld, "ignored"),
        keep=filters[0] if filters else None,
        keep_also=filters[1:],
        scorings=tuple(scoring for scoring in recipe.scorings if scoring.column not in withheld),
    )


def _part_id(whole_id: str, whole: UploadRecord, which: object) -> str:
    """Return an id that is the same each time, but that needs the server's record to work out."""
    return hashlib.sha256(repr((whole_id, whole.key_digest, which)).encode()).hexdigest()[:32]


def _record_of_part(whole_id: str, whole: UploadRecord, opening: State) -> UploadRecord:
    return UploadRecord(
        name=whole.name,
        bytes=whole.bytes,
        checksum=whole.checksum,
        created=datetime.now(UTC),
        key_digest=whole.key_digest,
        opening=Snapshot(opening, opening, FORMAT),
        terms=whole.terms,
        whole=whole_id,
    )
