"""Ten times the rows, and what a large upload does to someone else's page."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browsing import chromium, lasso, repaint, upload, visiting
from benchmarks.measuring import Row, Shape, write_table
from benchmarks.servers import EIGENLENS, Server, serving, watching_memory

CURL = ["curl", "-fsSo", "/dev/null", "-X", "POST", "-T"]


def ten_times_the_rows(shape: Shape, folder: Path) -> Iterator[Row]:
    path = write_table(shape, folder / "table.csv")
    yield Row("Slowest change on iris during such uploads", _slowest_change_beside(path))
    for rows in (shape.rows, 10 * shape.rows):
        write_table(shape._replace(rows=rows), path)
        with serving(EIGENLENS) as server, chromium() as browser:
            for row in _use(browser, server, path, rows):
                yield row._replace(what=f"{rows:,} rows: {row.what}")


def _use(browser: Browser, server: Server, path: Path, rows: int) -> Iterator[Row]:
    with visiting(browser, server.address) as page, watching_memory(server) as samples:
        yield Row("file to plots", upload(page, path, rows))
        yield Row(
            "peak memory that no file backs", max(sample.unbacked for sample in samples), unit="MB"
        )
        yield Row("lasso to highlight", lasso(page))
        page.get_by_text("rows selected").wait_for()
        for what, control in [
            ("switch the scale", page.get_by_role("button", name="Center only")),
            ("drop a column", page.get_by_role("checkbox", name="m7", exact=True)),
            ("exclude the lasso's rows", page.get_by_role("button", name="Exclude")),
            ("open Explore", page.get_by_role("button", name="Explore")),
        ]:
            yield Row(what, repaint(page, control.click))
        yield Row("peak memory after those", max(sample.unbacked for sample in samples), unit="MB")


def _slowest_change_beside(path: Path) -> float:
    """Return the seconds that the slowest click on iris takes while this file is uploaded.

    The server has one worker, so that the clicks and the uploads must share it.
    """
    with (
        serving(EIGENLENS, workers=1) as server,
        chromium() as browser,
        visiting(browser, f"{server.address}?example=iris") as page,
    ):
        times = []
        for column in ("sepal length", "sepal width", "petal length") * 2:
            sending = [*CURL, str(path), f"{server.address}api/datasets"]
            with subprocess.Popen(sending) as sender:
                while sender.poll() is None:
                    for _ in ("off", "on"):
                        times.append(repaint(page, page.get_by_role("checkbox", name=column).click))
            assert sender.returncode == 0
        return max(times)
