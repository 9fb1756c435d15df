import gzip
import re

import brotli
import pytest
from numpy.testing import assert_array_equal

from app import create_app
from pca_core import DataError, Dialect
from pca_server.library import Library
from pca_server.settings import Settings
from pca_server.state import Source

TABLE = b"name,a,b\n,m,kg\nx,1.5,2\ny,2.5,<LOD\nz,4,7\nw,3,1\n"


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path, max_upload_mb=2)


@pytest.fixture
def client(settings):
    return create_app(settings).server.test_client()


def stored(settings):
    return list(settings.data_dir.glob("uploads/*"))


def test_health(client):
    assert client.get("/healthz").json == {"status": "ok"}


def test_each_upload_gets_its_own_id(client):
    first, second = (client.post("/api/datasets?name=t.csv", data=TABLE).json["id"] for _ in "12")
    assert first != second


def test_another_worker_gets_the_same_table(client, settings, read):
    source = Source("data", client.post("/api/datasets?name=../t.csv", data=TABLE).json["id"])
    other = Library(settings)
    table, wanted = other.table(source, Dialect()), read(TABLE)
    assert other.dataset(source).title == "../t.csv"
    assert_array_equal(table.values, wanted.values)
    assert table.texts[0].equals(wanted.texts[0])
    for field in vars(wanted).keys() - {"values", "texts"}:
        assert getattr(table, field) == getattr(wanted, field)


@pytest.mark.parametrize("upload", ["0" * 32, "..", "../uploads", ""])
def test_an_unknown_upload(settings, upload):
    with pytest.raises(DataError, match="does not have that upload"):
        Library(settings).table(Source("data", upload), Dialect())


def test_a_correctable_file_is_kept(client, settings):
    answer = client.post("/api/datasets", data=b"a,b\n1,2\n3,4,5\n6,7\n")
    assert answer.status_code == 422
    assert "Line 3 has 3 fields" in answer.json["error"]
    assert [folder.name for folder in stored(settings)] == [answer.json["id"]]


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 422), (b"%PDF-1.7", 422), (b"1,2\n" * 600_000, 413)],
    ids=["empty", "PDF", "large"],
)
def test_a_hopeless_file_is_not_kept(client, settings, body, status):
    answer = client.post("/api/datasets", data=body)
    assert (answer.status_code, list(answer.json)) == (status, ["error"])
    assert not stored(settings)


def test_only_uploads_may_be_large(client):
    assert client.post("/_dash-update-component", json={"x": "y" * 1_500_000}).status_code == 413


@pytest.mark.parametrize(
    ("encoding", "unpack"), [("br", brotli.decompress), ("gzip", gzip.decompress)]
)
def test_libraries_are_compressed_and_not_sent_twice(client, encoding, unpack):
    page = client.get("/").text
    for path in re.findall(r'"(/(?:_dash-component-suites|bootstrap)/[^"]+)"', page)[:4]:
        asking = {"Accept-Encoding": encoding}
        ranged = client.get(path, headers=asking | {"Range": "bytes=0-9"})
        plain, packed = client.get(path), client.get(path, headers=asking)
        assert unpack(packed.data) == unpack(ranged.data) == plain.data
        assert packed.content_type == plain.content_type
        again = client.get(path, headers=asking | {"If-None-Match": packed.headers["ETag"]})
        assert (again.status_code, again.data) == (304, b"")


def test_an_unknown_library_file_is_not_found(client):
    assert client.get("/bootstrap/other.css", headers={"Accept-Encoding": "br"}).status_code == 404
