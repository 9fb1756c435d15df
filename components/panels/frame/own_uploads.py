"""What the server keeps, on what terms, and the means to delete what is one's own."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from dash import html

from components.widgets import aria, table
from pca_core import DataError, messages
from pca_core.table import distinct_names
from pca_server.backend import Backend
from pca_server.settings import Settings
from pca_server.storage.uploads import UploadRecord


def terms(settings: Settings) -> str:
    days = settings.expiry_days
    expiry = f", or it goes unused for {days:g} day{'s' * (days != 1)}" if days else ""
    return (
        f"Anyone with its link can see an upload. It stays until its uploader deletes it{expiry}."
    )


def records_of(uploads: Iterable[str], backend: Backend) -> dict[str, UploadRecord]:
    """Of those that are still there, newest first, and each with a name of its own."""
    records = {}
    for upload in uploads:
        with suppress(DataError):
            records[upload] = backend.record(upload)
    by_age = sorted(records, key=lambda upload: records[upload].created)
    named = zip(by_age, distinct_names(records[upload].name for upload in by_age), strict=True)
    return {
        upload: records[upload].model_copy(update={"name": name}) for upload, name in [*named][::-1]
    }


def own_uploads(
    own: dict[str, UploadRecord], edited: Mapping[str, bool], settings: Settings
) -> html.Section | None:
    if not own:
        return None
    listed = table(
        ["Table", "Action", "Size", "Uploaded"],
        (_row(upload, record, edited[upload]) for upload, record in own.items()),
        "limited",
    )
    remark = (
        f"{terms(settings)} Whoever runs the server can read it too. Only this browser lists these."
    )
    return html.Section(
        [html.H2("Your uploads"), listed, html.P(remark, className="aside")], className="card"
    )


def _row(upload: str, record: UploadRecord, is_edited: bool) -> list[Any]:
    reopening: dict[str, Any] = {"data-reopen": upload}
    deleting: dict[str, Any] = {"data-delete": upload, "data-name": record.name}
    return [
        [
            html.A(messages.shorten(record.name), href=f"?data={upload}", **reopening),
            " (could not be read)" if record.is_refused and not is_edited else "",
        ],
        html.Button("Delete", className="link", **deleting, **aria(label=f"Delete {record.name}")),
        messages.size(record.bytes),
        f"{record.created:%Y-%m-%d %H:%M} UTC",
    ]
