import gzip
import io
import sys

import pandas as pd
import psutil
import pytest

from components.framework.edits import EditCall, apply_edits
from pca_server import host
from pca_server.errors import NoRoom
from pca_server.settings import Settings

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


def test_the_limits_fit_the_memory(open_site):
    small, large = (open_site(f"data-{mb}", memory_mb=mb) for mb in (512, 16_000))
    for site, status in [(small, 413), (large, 200)]:
        assert site.client.get("/api/admission?bytes=100000000").status_code == status
    assert "over the limit of 800,000 cells" in small.post(b"1,2,3,4\n" * 300_000).json["error"]
    assert small.settings.cache_bytes < 60e6
    assert large.settings.read_limits.cells == 250_000_000


@pytest.mark.parametrize(
    ("memory", "workers"), [(256, 1), (512, 1), (1024, 1), (2048, 3), (64_000, 4)]
)
def test_the_workers_fit_the_memory_and_the_processors(monkeypatch, memory, workers):
    monkeypatch.setattr(host, "processors", lambda: 4)
    assert Settings(memory_mb=memory).workers_that_fit == workers


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
def test_a_container_s_limits_are_found(monkeypatch, tmp_path):
    monkeypatch.setattr(host, "CGROUPS", tmp_path)
    (tmp_path / "memory.max").write_text("max\n")
    assert host.memory_bytes() == psutil.virtual_memory().total
    (tmp_path / "memory.max").write_text("536870912\n")
    (tmp_path / "cpu.max").write_text("10000 100000\n")
    assert (host.memory_bytes(), host.processors()) == (536870912, 1)


def test_links_cannot_fill_the_storage(open_site):
    site = open_site(max_disk_mb=0.2)
    call = EditCall(edit="project_file", arguments={"value": "x" * 900_000})
    assert "cannot be used" in apply_edits("", [call], site.backend).message
    with pytest.raises(NoRoom, match="room for links"):
        [site.backend.short_links.store(f"{n:5000}", None) for n in range(5)]
    assert site.backend.short_links.store("s=x", site.upload(ROWS))
