import os
import shutil
import socket
import subprocess
import sys
import time

from playwright.sync_api import expect

SOURCE = ("assets", "components", "eigenlens", "pca_core", "pca_server")


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_a_changed_style_reaches_an_open_page_and_refusals_keep_their_message(
    browser, tmp_path, pytestconfig
):
    for folder in SOURCE:
        shutil.copytree(pytestconfig.rootpath / folder, tmp_path / folder)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    command = [sys.executable, "-m", "eigenlens", "--debug", "--port", port]
    options = {"cwd": tmp_path, "start_new_session": True}
    with subprocess.Popen(command, **options) as server, browser.new_page() as page:
        try:
            while server.poll() is None and not is_listening(int(port)):
                time.sleep(0.05)
            with page.expect_response("**/_reload-hash"):  # later answers are compared with it
                page.goto(f"http://127.0.0.1:{port}/?tab=data")
            expect(page.locator("#status")).to_contain_text("50 of 150 rows")
            with (tmp_path / "assets/styles/3-shell.css").open("a") as sheet:
                sheet.write("#status { color: rgb(1, 2, 3) }")
            expect(page.locator("#status")).to_have_css("color", "rgb(1, 2, 3)")
            expect(page.locator("#status")).to_contain_text("50 of 150 rows")
            refusal = page.request.post(f"http://127.0.0.1:{port}/api/datasets")
            assert refusal.status == 422
            assert refusal.json()["error"]
        finally:
            os.killpg(server.pid, 9)  # the reloader has a child
