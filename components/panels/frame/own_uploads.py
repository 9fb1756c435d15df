"""What the server keeps, on what terms, and the means to delete what is one's own."""

from collections.abc import Container, Iterable
from contextlib import suppress
from typing import Any

from dash import html

from components.widgets import aria, table
from pca_core import DataError, messages
from pca_core.table import distinct_names
from pca_server.backend import Backend
from pca_server.errors import StorageFailed
from pca_server.settings import Settings
from pca_server.storage.condition import outlasts_restarts
from pca_server.storage.uploads import UploadRecord


def terms(settings: Settings) -> str:
    """Who can see an upload, and how long it stays."""
    days = settings.expiry_days
    expiry = f", or it goes unused for {days:g} {'day' if days == 1 else 'days'}" if days else ""
    end = f"its uploader deletes it{expiry}"
    if not outlasts_restarts(settings):
        end = f"this server restarts or sleeps, or {end}"
    return f"Anyone with its link can see an upload. It stays until {end}."


def records_of(uploads: Iterable[str], backend: Backend) -> dict[str, UploadRecord]:
    """The records of those uploads that still exist, newest first, with distinct names."""
    records = {}
    for upload in uploads:
        with suppress(DataError, StorageFailed):
            records[upload] = backend.listed_record(upload)
    by_age = sorted(records, key=lambda upload: records[upload].created)
    named = zip(by_age, distinct_names(records[upload].name for upload in by_age), strict=True)
    return {
        upload: records[upload].model_copy(update={"name": name}) for upload, name in [*named][::-1]
    }


def card(
    owned: dict[str, UploadRecord], refused: Container[str], settings: Settings
) -> html.Section | None:
    if not owned:
        return None
    rows = (_row(upload, record, upload in refused) for upload, record in owned.items())
    listed = table(["Table", "Action", "Size", "Uploaded"], rows, "limited")
    remark = (
        f"{terms(settings)} Whoever runs the server can read it too. Only this browser lists "
        "these. To own one in another browser, or under another address, paste its owner's link "
        "on that page."
    )
    return html.Section(
        [html.H2("Your uploads"), listed, html.P(remark, className="aside")], className="card"
    )


def _row(upload: str, record: UploadRecord, is_refused: bool) -> list[Any]:
    reopening: dict[str, Any] = {"data-reopen": upload}
    deleting: dict[str, Any] = {"data-delete": upload, "data-name": record.name}
    handing: dict[str, Any] = {"data-hand-over": upload}
    link = html.A(messages.shorten(record.name), href=f"?data={upload}", **reopening)
    return [
        [link, " (could not be read)" if is_refused else ""],
        [
            html.Button(
                "Delete", className="link", **deleting, **aria(label=f"Delete {record.name}")
            ),
            " · ",
            html.Button("Owner's link", className="link", **handing),
        ],
        messages.size(record.bytes),
        f"{record.created:%Y-%m-%d %H:%M} UTC",
    ]
