"""Two servers on one data folder, behind nginx, configured as docs/hosting.md says."""

import json
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

pytestmark = pytest.mark.external


@contextmanager
def nginx(folder, documented, servers):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = documented.replace("listen 80;", f"listen 127.0.0.1:{port};")
    for address, server in zip(["10.0.0.1:8050", "10.0.0.2:8050"], servers, strict=True):
        site = site.replace(address, f"127.0.0.1:{server.port}")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {scratch} {site} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as proxy:
        while not (folder / "pid").exists() and proxy.poll() is None:
            time.sleep(0.02)
        try:
            yield f"http://127.0.0.1:{port}/pca/"
        finally:
            proxy.terminate()


def test_upload_through_one_server_and_open_through_the_other(visit, serve, tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/hosting.md").read_text("utf-8")
    documented, data = re.search(r"(?s)```nginx(.*?)```", manual)[1], tmp_path / "data"
    with serve(data) as first:
        with serve(data) as second:
            pass  # only its port is wanted for now
        with nginx(tmp_path, documented, [first, second]) as address:
            teacher = visit(at=address).wait_for_rows(50)
            teacher.upload(EXAMPLES["wine"].path)
            teacher.wait_for_rows(178).page.get_by_role("checkbox", name="cultivar 3").click()
            link = teacher.wait_for_rows(130).share()
            assert link.startswith(f"{address}?k=")

            first.terminate()
            first.wait()
            with serve(data, port=second.port):
                student = visit(link, at=address).wait_for_rows(130)
                assert student.tips("centered") == teacher.tips("centered")
                student.click("Lab")
                student.click("Move the data")
                with student.page.expect_response(f"{address}api/refit") as refit:
                    spec = student.settled().page.locator("#live-move").get_attribute("data-spec")
                    x, y = student.on_canvas(*json.loads(spec)["points"][0])
                    student.drag([(x, y), (x + 30, y)])
                assert refit.value.ok
                student.settled().click("Export")
                with student.page.expect_download() as saving:
                    student.page.get_by_role("link", name="scores.csv").click()
                assert len(saving.value.path().read_text().splitlines()) == 131

                teacher.page.goto(f"{address}?tab=data")
                teacher.page.on("dialog", lambda question: question.accept())
                teacher.click("Delete wine.csv")
                expect(teacher.page.locator("#storage")).to_be_empty()
                assert not list(data.glob("uploads/*"))
