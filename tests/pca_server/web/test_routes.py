import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

from components import shell
from pca_core import Dialect
from pca_core.reading.cells.raw_columns import ColumnStore
from pca_server.state import Source


def fill_request(link):
    """What the browser sends to have the page filled."""
    return {
        "output": "page-answer.data",
        "outputs": {"id": "page-answer", "property": "data"},
        "inputs": [{"id": "page-request", "property": "data", "value": {"link": link}}],
    }


def test_health(site):
    assert site.client.get("/healthz").json == {"status": "ok"}


def test_each_upload_gets_its_own_id(site):
    assert site.upload() != site.upload()


def test_another_worker_gets_the_same_table(site, read):
    source = Source("data", site.upload(name="../t.csv"))
    table = site.backend.table(source, Dialect())
    wanted = read(site.backend.file(source.name).path.read_bytes())
    assert site.backend.dataset(source).title == "../t.csv"
    assert_array_equal(table.values, wanted.values)
    assert_array_equal(table.lines, wanted.lines)
    assert table.texts[0].equals(wanted.texts[0])
    for field in vars(wanted).keys() - {"values", "texts", "lines"}:
        assert getattr(table, field) == getattr(wanted, field)


def test_a_correctable_file_is_kept(site):
    answer = site.post(b"a,b\n1,2\n3,4,5\n6,7\n")
    assert answer.status_code == 422
    assert "Line 3 has 3 fields" in answer.json["error"]
    assert answer.json["id"] in site.backend.uploads


@pytest.mark.parametrize("body", [b"", b"%PDF-1.7"])
def test_a_hopeless_file_is_not_kept(site, body):
    answer = site.post(body)
    assert (answer.status_code, list(answer.json)) == (422, ["error"])
    assert not site.files()


def test_a_class_on_one_link_is_served_by_one_computation(site, monkeypatch):
    calls, contents, together = [], shell.contents, threading.Barrier(8)
    monkeypatch.setattr(shell, "contents", lambda *given: calls.append(1) or contents(*given))
    request = fill_request("?example=wine&tab=explore")

    def student(_):
        together.wait()
        return (
            site.client.application.test_client().post("/_dash-update-component", json=request).text
        )

    (answer,) = set(ThreadPoolExecutor(8).map(student, range(8)))
    assert "flavanoids" in answer
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("error", "told"),
    [(ValueError("cell 4711"), "went wrong"), (MemoryError("cell 4711"), "memory")],
)
def test_a_fault_reaches_neither_the_visitor_nor_the_log(site, monkeypatch, caplog, error, told):
    def fail(*_):
        raise error

    monkeypatch.setattr(shell, "contents", fail)
    site.client.application.debug = True  # as FLASK_DEBUG would
    answer = site.client.post("/_dash-update-component", json=fill_request(""))
    assert list(answer.json) == ["error"]
    assert told in answer.json["error"]
    assert "in fail" in caplog.text
    assert "4711" not in caplog.text + answer.text


def test_headers_forbid_inline_scripts_but_allow_embedding(site, open_site):
    headers = site.client.get("/").headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert "unsafe-inline" not in policy["script-src"]
    assert "frame-ancestors" not in policy
    assert "X-Frame-Options" not in headers
    assert headers["Referrer-Policy"] == "no-referrer"
    limited = open_site(embedding_sites="https://school.example").client.get("/").headers
    assert "frame-ancestors https://school.example" in limited["Content-Security-Policy"]


def test_any_worker_tells_how_far_the_reading_has_got(site, open_site, monkeypatch):
    other, token, seen, add = open_site(), "ab" * 16, [], ColumnStore.add

    def ask_meanwhile(store, part):
        seen.append(other.client.get(f"/api/progress/{token}").json["done"])
        add(store, part)

    monkeypatch.setattr(ColumnStore, "add", ask_meanwhile)
    table = b"a,b\n" + b"1.5,2.25\n3.5,1.75\n" * 250_000
    assert site.client.post(f"/api/datasets?progress={token}", data=table).status_code == 200
    assert seen == sorted(set(seen))
    assert seen[0] == 0 < 0.5 < seen[-1] < 1
    assert other.client.get(f"/api/progress/{token}").json == {"done": None}
    assert not list(site.backend.disk.drafts.iterdir())


def test_progress_is_sent_only_to_a_bar_that_is_there(site, monkeypatch):
    """The resampling may finish between asking how far it is and drawing its section."""
    monkeypatch.setattr(shell.how_many, "progress", lambda _: 0.99)
    answer = site.client.post("/_dash-update-component", json=fill_request(""))
    update = answer.json["response"]["page-answer"]["data"]
    assert set(update["changes"]) <= set(update["shown"])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://proxy.example", "Eigenlens-Page": "1"}, 200),
    ],
)
def test_another_site_s_page_cannot_upload(site, headers, status):
    assert site.post(headers=headers).status_code == status


def test_only_the_server_s_own_names_are_obeyed(open_site):
    site = open_site(hosts="pca.example")
    names = ["pca.example", "localhost:8050", "192.168.1.2:8050", "[::1]:8050", "other.example"]
    statuses = [site.client.get("/healthz", headers={"Host": name}).status_code for name in names]
    assert statuses == [200, 200, 200, 200, 403]


def test_the_hosting_guide_is_served(site):
    assert "<h1>Hosting</h1>" in site.client.get("/hosting").text
