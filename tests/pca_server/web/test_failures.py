"""A real server that dies, or whose disk fills, loses nothing."""

import errno
import http.client
import json
import os
import signal
import time
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.request import urlopen

import pytest

from pca_core.examples import EXAMPLES

WINE = EXAMPLES["wine"].path.read_bytes()


def test_a_worker_killed_during_an_upload(serve, tmp_path):
    with serve(tmp_path) as server:
        kept = json.load(urlopen(f"{server.address}api/datasets", WINE))["id"]
        wanted = urlopen(f"{server.address}export/scores.csv?data={kept}").read()
        sending = http.client.HTTPConnection("127.0.0.1", server.port)
        sending.request("POST", "/api/datasets", WINE * 200, {"Content-Length": len(WINE) * 400})
        while not any(path.stat().st_size for path in tmp_path.glob("drafts/*/original")):
            time.sleep(0.01)
        worker = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text()
        os.kill(int(worker), signal.SIGKILL)
        with pytest.raises(ConnectionError):
            sending.getresponse()
    assert [folder.name for folder in tmp_path.glob("uploads/*")] == [kept]
    with serve(tmp_path) as server:
        assert urlopen(f"{server.address}export/scores.csv?data={kept}").read() == wanted


def test_a_sender_that_gives_up_leaves_nothing(serve, tmp_path):
    with serve(tmp_path) as server:
        sending = http.client.HTTPConnection("127.0.0.1", server.port)
        sending.request("POST", "/api/datasets", WINE, {"Content-Length": 2 * len(WINE)})
        sending.sock.shutdown(1)
        assert sending.getresponse().status == 400
    assert not [*tmp_path.glob("uploads/*"), *tmp_path.glob("drafts/*")]


def test_a_full_disk(site, monkeypatch):
    kept = site.upload(WINE)
    before = [path for path in site.files() if path.parts[0] != "cache"]

    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)  # where a file system may first say so
    assert "disk is full" in site.post(WINE).json["error"]
    assert [path for path in site.files() if path.parts[0] != "cache"] == before
    monkeypatch.setattr(os, "mkdir", refuse)
    assert "disk is full" in site.post(WINE).json["error"]
    assert site.client.get(f"/export/how_many.csv?data={kept}").status_code == 200


def test_stalled_uploads_leave_threads_for_others(serve, tmp_path):
    with serve(tmp_path) as server, ExitStack() as connections:
        urlopen(f"{server.address}healthz")
        for _ in range(8):  # twice the threads that the server has
            sending = connections.enter_context(
                closing(http.client.HTTPConnection("127.0.0.1", server.port))
            )
            sending.request("POST", "/api/datasets", WINE, {"Content-Length": 2 * len(WINE)})
        assert json.load(urlopen(f"{server.address}healthz", timeout=20)) == {"status": "ok"}
