import gzip
import io
import threading
from contextlib import contextmanager

import pandas as pd
import pytest

from pca_server.errors import Busy

ROWS = b"a,b,c\n" + b"1.5,2,3\n2.5,1,7\n4,4,1\n" * 1000
FRAME = pd.read_csv(io.BytesIO(ROWS))


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "csv": ROWS,
    "cr": ROWS.replace(b"\n", b"\r"),
    "gzip": gzip.compress(ROWS),
    "xlsx": saved(lambda file: FRAME.to_excel(file, index=False)),
    "parquet": saved(FRAME.to_parquet),
}


@pytest.mark.parametrize(
    ("setting", "enough", "too_little", "forms", "message"),
    [
        ("max_upload_mb", len(ROWS) / 1e6, 0.02, ["csv"], "over the limit of 20 kB"),
        ("max_unpacked_mb", 1, 0.01, ["gzip", "xlsx", "parquet"], "Unpacked"),
        ("max_cells", 9003, 8999, FORMS, "limit of 8,999 cells"),
        ("max_columns", 3, 2, FORMS, "3 columns, over the limit of 2"),
        ("max_line_mb", 1e-5, 5e-6, ["csv", "cr", "gzip"], "A line of the file is longer"),
        ("max_disk_mb", 1, 0.02, ["csv"], "storage of 20 kB has no room"),
        ("uploads", True, False, ["csv"], "switched off"),
    ],
)
def test_an_upload_over_a_limit_is_refused_and_leaves_nothing(
    open_site, setting, enough, too_little, forms, message
):
    roomy, tight = open_site("a", **{setting: enough}), open_site("b", **{setting: too_little})
    for form in forms:
        assert roomy.post(FORMS[form]).status_code == 200, form
        answer = tight.post(FORMS[form])
        assert 400 <= answer.status_code < 500, form
        assert message in answer.json["error"]
    assert not tight.files()


@pytest.mark.parametrize(
    ("setting", "message"), [("max_upload_mb", "limit"), ("max_disk_mb", "room")]
)
def test_a_body_of_no_stated_length_is_held_to_the_limits(open_site, setting, message):
    site = open_site(**{setting: 0.02})
    chunked = {"wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    assert message in site.post(ROWS, environ_overrides=chunked).json["error"]
    assert not site.files()


def test_only_uploads_may_be_large(site):
    answer = site.client.post("/_dash-update-component", json={"x": "y" * 1_500_000})
    assert (answer.status_code, answer.json["error"][-14:]) == (413, "limit of 1 MB.")


def test_uploads_are_counted_for_each_client_across_workers(open_site, monkeypatch):
    monkeypatch.setattr("pca_server.web.admission.time", lambda: 3600 * 1000 + 60)
    first, second = (open_site(max_uploads_per_hour=2, proxies=1) for _ in range(2))

    def post(site, client):
        return site.post(headers={"X-Forwarded-For": f"forged, {client}"})

    assert [post(site, "10.0.0.1").status_code for site in (first, second)] == [200, 200]
    assert "Try again in 59 minutes" in post(first, "10.0.0.1").json["error"]
    assert post(second, "10.0.0.2").status_code == 200
    monkeypatch.setattr("pca_server.web.admission.time", lambda: 3600 * 1001)
    assert post(first, "10.0.0.1").status_code == 200


@contextmanager
def occupied(jobs):
    """Hold one of the turns for heavy work in another thread."""
    started, done = threading.Event(), threading.Event()

    def work():
        with jobs.turn(1e9), jobs.turn(1e9):  # a step within a job needs no second turn
            started.set()
            done.wait()

    threading.Thread(target=work).start()
    assert started.wait(5)
    try:
        yield
    finally:
        done.set()


def test_heavy_work_waits_its_turn_but_light_work_does_not(open_site, monkeypatch):
    site = open_site(max_heavy_jobs=1)
    jobs = site.backend.heavy_jobs
    with occupied(jobs), monkeypatch.context() as patch:
        patch.setattr("pca_server.jobs.TURN_WAIT_SECONDS", 0.01)
        with jobs.turn(150 * 4):
            pass
        with pytest.raises(Busy, match="Try again"), jobs.turn(1e9):
            pass
    with jobs.turn(1e9):
        pass
