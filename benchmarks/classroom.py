"""A class that works on its own tables, on a small host; and a bystander beside slow work."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from itertools import product
from pathlib import Path
from socket import create_connection
from typing import Any
from urllib.request import Request, urlopen

import numpy as np
import orjson

from benchmarks.measuring import Row, Shape, seconds
from benchmarks.servers import EIGENLENS, Server, serving, watching_memory

HOST = {"EIGENLENS_MEMORY_MB": "512"}
AT_ONCE, STUDENTS, CROWD, GAPS = 25, 150, 30, 0.45
TOUR: list[tuple[str, dict[str, Any]]] = [
    ("set_scale", {"value": "center"}),
    ("open_tab", {"value": "explore"}),
    ("toggle_section", {"section": "outliers"}),
    ("open_tab", {"value": "lab"}),
    ("open_tab", {"value": "data"}),
    ("open_tab", {"value": "export"}),
]


def on_a_small_host(shape: Shape, folder: Path) -> Iterator[Row]:
    for student, gaps in product(range(STUDENTS), (0, GAPS)):  # now, and not while the clock runs
        _table(shape, student, gaps)
    with serving(EIGENLENS, None, HOST) as server, ThreadPoolExecutor(AT_ONCE) as pool:
        with watching_memory(server) as samples:
            start = time.perf_counter()
            clicks = np.concatenate([*pool.map(partial(_study, server, shape), range(STUDENTS))])
        yield Row(f"{STUDENTS} students, {AT_ONCE} at once", time.perf_counter() - start)
        yield Row("Their median click", float(np.median(clicks)))
        yield Row("Most memory", max(sample.resident for sample in samples), unit="MB")
    crowds: dict[str, Callable[[Server, int], object]] = {
        "download their zips": partial(_download, shape),
        "fill gaps iteratively": partial(_fill, shape),
        "stall their uploads": _stall,
    }
    for what, work in crowds.items():
        with serving(EIGENLENS, None, HOST) as server, watching_memory(server) as samples:
            clicks = _watch_bystander(server, work)
        yield Row(f"{CROWD} {what}: a bystander's median click", float(np.median(clicks)))
        yield Row("  and slowest click", max(clicks))
        yield Row("  most memory", max(sample.resident for sample in samples), unit="MB")


def _watch_bystander(server: Server, work: Callable[[Server, int], object]) -> Any:
    """Return how long each click of a bystander takes, while a crowd does the work."""
    with ThreadPoolExecutor(CROWD) as pool:
        crowd = [pool.submit(work, server, student) for student in range(CROWD)]
        clicks: list[float] = []
        while wait(crowd, timeout=0.3).not_done:
            # A new view each time, so that no cache can answer.
            edit = "set_threshold", {"value": 50 + len(clicks) % 49}
            link = f"?example={['wine', 'iris', 'penguins'][len(clicks) // 49 % 3]}"
            clicks.append(seconds(partial(_click, server, link, edit)))
        for student in crowd:
            student.result()
    return clicks


def _study(server: Server, shape: Shape, student: int) -> list[float]:
    link, times = _upload(server, shape, student), []
    for edit in TOUR:
        start = time.perf_counter()
        link = _click(server, link, edit)
        times.append(time.perf_counter() - start)
    urlopen(f"{server.address}export/scores.csv{link}").read()
    return times


def _download(shape: Shape, server: Server, student: int) -> None:
    urlopen(f"{server.address}export/analysis.zip{_upload(server, shape, student)}").read()


def _fill(shape: Shape, server: Server, student: int) -> None:
    link = _upload(server, shape, student, gaps=GAPS)
    _click(server, link, ("set_missing", {"value": "iterative"}))


def _stall(server: Server, _student: int) -> None:
    with create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            b"POST /api/datasets HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\na,b"
        )
        time.sleep(10)


@cache
def _table(shape: Shape, student: int, gaps: float) -> bytes:
    random = np.random.default_rng(student)
    cells = random.normal(size=shape) + random.normal(size=(shape.rows, 1))
    cells[random.random(shape) < gaps] = np.nan
    lines = [[f"m{n}" for n in range(shape.columns)], *cells.round(4).astype(str).tolist()]
    return "\n".join(map(",".join, lines)).replace("nan", "").encode()


def _upload(server: Server, shape: Shape, student: int, gaps: float = 0) -> str:
    table = _table(shape, student, gaps)
    return f"?data={orjson.loads(urlopen(f'{server.address}api/datasets', table).read())['id']}"


def _click(server: Server, link: str, edit: tuple[str, dict[str, Any]]) -> str:
    """Make an edit as the page does, asking again while it waits; return the next link."""
    value = {"link": link, "edits": [{"edit": edit[0], "arguments": edit[1]}]}
    body = {
        "output": "page-answer.data",
        "outputs": {"id": "page-answer", "property": "data"},
        "inputs": [{"id": "page-request", "property": "data", "value": value}],
    }
    headers = {"Content-Type": "application/json"}
    request = Request(f"{server.address}_dash-update-component", orjson.dumps(body), headers)
    while "waiting" in (
        answer := orjson.loads(urlopen(request).read())["response"]["page-answer"]["data"]
    ):
        time.sleep(0.4)
    if answer["message"]:
        raise RuntimeError(answer["message"])
    return str(answer["link"])
