"""The local server, as on a teacher's laptop."""

import ast
import http.client
import json
import os
import re
import resource
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.request import urlopen

import pytest

from eigenlens.keyring import Keyring

ROOT = Path(__file__).parents[2]
# Windows has no poll(), and its select() refuses more than 512 sockets.
AS_ON_WINDOWS = """
import select
wait = select.select
def refuse_many(*waiting):
    if max(map(len, waiting[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return wait(*waiting)
select.select = refuse_many
del select.poll
"""


@contextmanager
def running(folder, preamble="", before=None):
    script = (
        f"{preamble}\nfrom eigenlens.command import main\nmain(['--no-browser', '--port', '0'])"
    )
    environment = os.environ | {"EIGENLENS_DATA_DIR": str(folder)}
    options = {"cwd": ROOT, "env": environment, "stdout": subprocess.PIPE, "preexec_fn": before}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **options) as server:
        try:
            yield int(re.search(r":(\d+)/", server.stdout.readline())[1])
        finally:
            server.kill()


def as_on_a_mac():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


@pytest.mark.parametrize("system", [{"before": as_on_a_mac}, {"preamble": AS_ON_WINDOWS}])
def test_a_hundred_students_keep_six_connections_each(tmp_path, system):
    with running(tmp_path, **system) as port, ExitStack() as connections:
        for _ in range(600):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
            connections.enter_context(closing(connection)).request("GET", "/healthz")
            assert json.load(connection.getresponse()) == {"status": "ok"}


def test_it_knows_its_names_and_remembers_this_computer_s_uploads(tmp_path):
    with running(tmp_path) as port:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/", headers={"Host": "other.example"})
            assert connection.getresponse().status == 403
        answer = urlopen(f"http://127.0.0.1:{port}/api/datasets", b"a,b\n1.5,2\n2.5,1\n4,4\n")
        owned = f"#own={json.load(answer)['id']}.{answer.headers['Eigenlens-Key']}"
    assert Keyring(tmp_path).fragment == owned


@pytest.mark.parametrize("name", ["environment.py", "start.py"])
def test_a_mac_s_own_python_gets_as_far_as_the_message(name):
    tree = ast.parse((ROOT / "scripts" / name).read_text("utf-8"), feature_version=(3, 9))
    has_unions = any(isinstance(node, ast.BitOr) for node in ast.walk(tree))
    assert not has_unions or "from __future__ import annotations" in ast.unparse(tree)
