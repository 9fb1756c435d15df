"""Two copies with empty disks, and a real S3 server between them: SeaweedFS's `weed`."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np
import pytest
from obstore.store import S3Store

from components.workspace import Workspace
from pca_core.examples import EXAMPLES
from pca_server.sharing.links import full_link
from pca_server.storage import store

pytestmark = pytest.mark.external
WINE = EXAMPLES["wine"].path.read_bytes()
KEYS = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test-secret",
    "AWS_REGION": "us-east-1",
}
FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@pytest.fixture(scope="module")
def weed(tmp_path_factory):
    folder, kinds = tmp_path_factory.mktemp("weed"), ["master", "volume", "filer", "s3"]
    names = [f"-{kind}.port{suffix}" for kind in kinds for suffix in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    credentials = [{"accessKey": "test", "secretKey": "test-secret"}]
    identity = {
        "name": "test",
        "credentials": credentials,
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = ["weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    command += [
        f"-s3.config={folder / 's3.json'}",
        "-master.telemetry=false",
        "-volume.max=20",
        "-s3.port.iceberg=0",
    ]
    command += ["-master.volumeSizeLimitMB=64", *(f"{name}={port}" for name, port in ports.items())]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            server.endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
            while subprocess.run(
                [
                    "curl",
                    "-sf",
                    "-X",
                    "PUT",
                    "--aws-sigv4",
                    "aws:amz:us-east-1:s3",
                    "-u",
                    "test:test-secret",
                    "-H",
                    "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                    f"{server.endpoint}/class",
                ],
                check=False,
            ).returncode:
                assert server.poll() is None
                time.sleep(0.3)
            yield server
        finally:
            server.kill()


@pytest.fixture
def bucket(weed, monkeypatch, tmp_path):
    """The address of an empty place in the bucket."""
    for name, value in (KEYS | {"AWS_ENDPOINT_URL": weed.endpoint}).items():
        monkeypatch.setenv(name, value)
    return f"s3://class/{tmp_path.name}"


def objects(bucket):
    return S3Store.from_url(bucket, client_options={"allow_http": True})


@contextmanager
def stopped(weed):
    os.kill(weed.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(weed.pid, signal.SIGCONT)


def test_what_one_copy_stores_another_opens_and_deletes(serve, bucket, tmp_path):
    big = b"a,b,c\n" + b"".join(
        b"%f,%f,%f\n" % tuple(row) for row in np.random.default_rng(0).random((300_000, 3))
    )
    with serve(tmp_path / "first", store=bucket) as first:
        answer = urlopen(f"{first.address}api/datasets", big)  # large enough to go in parts
        upload = json.load(answer)["id"]
        wanted = urlopen(f"{first.address}export/eigenvalues.csv?data={upload}").read()
        with serve(tmp_path / "second", store=bucket) as second:
            assert urlopen(f"{second.address}export/eigenvalues.csv?data={upload}").read() == wanted
            key = {"Eigenlens-Key": answer.headers["Eigenlens-Key"]}
            urlopen(Request(f"{second.address}api/datasets/{upload}", headers=key, method="DELETE"))
        time.sleep(1.1)
        with pytest.raises(HTTPError, match="400"):
            urlopen(f"{first.address}export/eigenvalues.csv?data={upload}")
    assert not objects(bucket).list().collect()
    assert not list(tmp_path.glob(f"**/{upload}"))


def test_a_short_link_outlives_every_disk(open_site, bucket):
    first = open_site("first", store=bucket)
    state = Workspace.at(f"?data={first.upload(WINE)}", first.backend).state
    link = full_link(state, first.backend, longest=0)
    assert {path.parts[0] for path in first.files()} == {"cache"}
    shutil.rmtree(first.folder)
    opened = Workspace.at(link, open_site("second", store=bucket).backend)
    assert opened.analysis.result.eigenvalues.iloc[0] == pytest.approx(4.705850)


def test_a_folder_copied_into_a_bucket_opens(open_site, bucket):
    for path in filter(Path.is_file, (FORMAT_1 / "data").rglob("*")):
        objects(bucket).put(path.relative_to(FORMAT_1 / "data").as_posix(), path.read_bytes())
    site = open_site(store=bucket)
    for wanted in json.loads((FORMAT_1 / "answers.json").read_text("utf-8"))["links"]:
        found = Workspace.at(wanted["link"], site.backend).analysis.result.eigenvalues[:2]
        np.testing.assert_allclose(found, wanted["eigenvalues"], 1e-9)


def test_a_damaged_local_copy_is_fetched_again(open_site, bucket):
    site = open_site(store=bucket)
    upload = site.upload(WINE)
    site.backend.file(upload).path.write_bytes(WINE[:500])
    assert site.backend.file(upload).path.read_bytes() == WINE


def test_a_bucket_that_refuses(open_site, bucket, monkeypatch, caplog):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    site = open_site(store=bucket)
    assert "refused it access" in caplog.text
    assert "refused it access" in site.post().json["error"]
    assert "72.77" in str(site.page("?example=iris"))


def test_a_slow_bucket_is_waited_for_and_holds_up_no_example(open_site, bucket, weed):
    site = open_site(store=bucket)
    with ThreadPoolExecutor() as pool:
        with stopped(weed):
            uploading = pool.submit(
                lambda: site.client.application.test_client().post("/api/datasets", data=WINE)
            )
            time.sleep(3)
            assert "72.77" in str(site.page("?example=iris"))
            assert not uploading.done()
        assert uploading.result().status_code == 200


def test_a_bucket_that_goes_away_and_comes_back(open_site, bucket, weed, monkeypatch):
    connect = store._connect
    monkeypatch.setattr(store, "_connect", lambda address, **_: connect(address, 1, 0))
    monkeypatch.setattr(store, "RESTING_SECONDS", 0.5)
    site = open_site(store=bucket)
    upload, unseen = site.upload(WINE), open_site("other", store=bucket).upload(WINE)
    assert site.client.get(f"/export/scores.csv?data={upload}").status_code == 200
    with stopped(weed):
        time.sleep(1.1)
        assert site.client.get(f"/export/weights.csv?data={upload}").status_code == 200
        for answer in (site.client.get(f"/export/scores.csv?data={unseen}"), site.post()):
            assert (answer.status_code, "does not answer" in answer.json["error"]) == (503, True)
    time.sleep(0.6)
    assert site.client.get(f"/export/scores.csv?data={unseen}").status_code == 200
    assert site.post().status_code == 200
