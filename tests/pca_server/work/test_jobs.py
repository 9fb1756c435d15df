import threading

import numpy as np
import pandas as pd
import pytest

from pca_core import DataError
from pca_core.preprocessing import missing
from pca_core.progress import report
from pca_server.errors import Busy
from pca_server.work import jobs as module
from pca_server.work.jobs import Jobs, Pending, announce


class Queue:
    """Jobs that end only when they are told to."""

    def __init__(self, turns, threads=8):
        self.jobs, self.started, self.go = Jobs(turns, threads), [], threading.Event()
        self.has_started = threading.Semaphore(0)

    def ask(self, name, seconds, patience=0.0, is_held=True):
        def work():
            announce(name, seconds)
            self.started.append(name)
            self.has_started.release()
            while is_held and not self.go.wait(0.01):
                report(0.5)
            return name

        try:
            return self.jobs.serve(name, work, patience)
        except Pending as pending:
            return pending


@pytest.fixture
def queue():
    made = []
    yield lambda *given: made.append(Queue(*given)) or made[-1]
    for each in made:
        each.go.set()


def test_light_and_short_work_pass_any_amount_of_long_work(queue):
    queue = queue(2)
    assert all(isinstance(queue.ask(n, seconds=30), Pending) for n in range(30))
    assert queue.ask("light", 0.001, is_held=False) == "light"
    assert queue.ask("short", 1, patience=20, is_held=False) == "short"
    assert [name for name in queue.started if isinstance(name, int)] == [0]
    assert queue.ask(29, 30).progress["text"] == "29: waiting behind 28 others…"


def test_the_cheapest_goes_first_and_equal_requests_share_a_job(queue):
    queue = queue(1)
    queue.ask("running", 5)
    assert queue.has_started.acquire(timeout=20)
    for name, seconds in [("dear", 50), ("cheap", 1), ("cheap", 1)]:
        queue.ask(name, seconds)
    queue.go.set()
    assert queue.ask("dear", 50, patience=20) == "dear"
    assert queue.started == ["running", "cheap", "dear"]


def test_the_queue_and_the_waiting_threads_are_bounded(queue, monkeypatch):
    monkeypatch.setattr(module, "MOST_QUEUED", 3)
    queue = queue(1, 2)
    with pytest.raises(Busy):
        [queue.ask(n, 5) for n in range(5)]
    with queue.jobs.seat(), pytest.raises(Busy), queue.jobs.seat():
        pass


def test_a_job_that_nobody_waits_for_gives_up_its_turn(queue, monkeypatch):
    monkeypatch.setattr(module, "UNWANTED_SECONDS", 1)
    queue = queue(1)
    queue.ask("abandoned", 5)
    assert queue.has_started.acquire(timeout=20)
    assert queue.ask("next", 5, patience=20, is_held=False) == "next"


def test_a_short_job_that_turns_out_long_gives_back_its_turn(queue):
    queue, steps = queue(2), []

    def work():
        announce("Reading", 1)
        steps.append("read")
        announce("Filling", 30)
        steps.append("filled")

    queue.ask("long", 30)
    assert queue.has_started.acquire(timeout=20)
    with pytest.raises(Pending):
        queue.jobs.serve("key", work, patience=0)
    assert queue.ask("short", 1.5, patience=20, is_held=False) == "short"
    assert steps == ["read"]
    queue.go.set()
    queue.jobs.serve("key", work, patience=20)
    assert steps[-1] == "filled"


def test_a_refusal_reaches_the_request():
    def refuse():
        announce("Trying", 1)
        raise DataError("No.")

    jobs = Jobs(1, 8)
    with pytest.raises(DataError, match="No"):
        jobs.serve("key", refuse)


def test_slow_filling_shows_progress_and_leaves_others_alone(site, monkeypatch):
    go, fill = threading.Event(), missing.impute_by_pca
    monkeypatch.setattr(missing, "impute_by_pca", lambda *given: go.wait(60) and fill(*given))
    monkeypatch.setattr("components.framework.page_callback.PATIENCE_SECONDS", 0)
    cells = np.random.default_rng(0).normal(size=(40, 4))
    cells[::7, 1] = np.nan
    link = (
        f"?data={site.upload(pd.DataFrame(cells, columns=[*'abcd']).to_csv(index=False).encode())}"
    )
    edits = [("set_missing", {"value": "iterative"})]
    assert site.page(link, edits)["waiting"]["text"] == "Filling the gaps…"
    assert "72.77" in str(site.page("?example=iris")["changes"])
    go.set()
    monkeypatch.setattr("components.framework.page_callback.PATIENCE_SECONDS", 60)
    assert "gaps filled in 6 rows" in str(site.page(link, edits)["changes"])


def test_filling_is_bounded_by_the_table_s_size():
    assert missing.filling_plan(150, 4)[0] == 1000
    rounds, seconds = missing.filling_plan(950, 950)
    assert 100 < rounds < 300
    assert seconds <= 20
