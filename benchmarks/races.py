"""The fit beside scikit-learn, and the page beside the baseline app."""

import http.client
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Browser, Request
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from benchmarks.browsing import chromium, lasso, upload, visiting
from benchmarks.measuring import Row, Shape, clustered, seconds, side_by_side, write_table
from benchmarks.servers import BASELINE, EIGENLENS, Server, serving, watching_memory
from pca_core import fit

Recorded = tuple[str, str, bytes | None, dict[str, str]]


def fitting(shape: Shape, folder: Path) -> Iterator[Row]:
    values, k = np.ascontiguousarray(clustered(shape).drop(columns="group")), min(10, *shape)
    yield side_by_side(
        "Ten components' scores",
        lambda: fit(values).scores(k),
        lambda: PCA(k).fit_transform(StandardScaler().fit_transform(values)),
        rounds=7,
    )
    standardized = (values - values.mean(0)) / values.std(0, ddof=1)
    exact = np.linalg.svd(standardized, compute_uv=False)[:k] ** 2 / (shape.rows - 1)
    np.testing.assert_allclose(fit(values).scores(k).var(), exact, rtol=1e-8)


def uploading(shape: Shape, folder: Path) -> Iterator[Row]:
    runs = []
    with chromium() as browser:
        for _ in range(3 if shape.rows * shape.columns <= 4_000_000 else 1):
            path = write_table(shape, folder / "table.csv")
            # The baseline keeps tables in its process, so it cannot have a second worker.
            apps = [(EIGENLENS, 2), (BASELINE, 1)]
            runs.append([_upload_once(browser, path, shape.rows, *app) for app in apps])
    units = {"File to plots": "s", "Lasso to highlight": "s", "Growth of memory": "MB"}
    for what, (ours, theirs) in zip(units, np.median(runs, axis=0).T, strict=True):
        yield Row(what, ours, theirs, units[what])


def _upload_once(browser: Browser, path: Path, rows: int, target: str, workers: int) -> list[float]:
    with serving(target, workers) as server, visiting(browser, server.address) as page:
        with watching_memory(server) as samples:
            times = [upload(page, path, rows), lasso(page)]
        return [*times, max(sample.resident for sample in samples) - samples[0].resident]


def serving_a_class(shape: Shape, folder: Path) -> Iterator[Row]:
    """Time the first visits of as many students as the shape has rows, fifty at a time."""
    (our_time, our_bytes), (time, received) = (
        _serve(app, shape.rows) for app in (EIGENLENS, BASELINE)
    )
    yield Row("Serve the class", our_time, time)
    yield Row("First visit", our_bytes / 1e6, received / 1e6, "MB")


def _serve(target: str, students: int) -> tuple[float, int]:
    with serving(target) as server, ThreadPoolExecutor(50) as pool:
        visit = _record_visit(server)
        taken = seconds(lambda: list(pool.map(lambda _: _replay(server, visit), range(students))))
        return taken, _replay(server, visit)


def _record_visit(server: Server) -> list[Recorded]:
    seen: list[Request] = []
    with chromium() as browser, visiting(browser, server.address, lambda sent: seen.append(sent)):
        return [
            (
                request.method,
                urlsplit(request.url)._replace(scheme="", netloc="").geturl(),
                request.post_data_buffer,
                request.headers,
            )
            for request in seen
            if request.url.startswith(server.address)
        ]


def _replay(server: Server, requests: list[Recorded]) -> int:
    connection, received = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120), 0
    for method, path, body, headers in requests:
        connection.request(method, path, body, headers | {"accept-encoding": "br, gzip"})
        response = connection.getresponse()
        received += len(response.read())
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}")
    connection.close()
    return received
