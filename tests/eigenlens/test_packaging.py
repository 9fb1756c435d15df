import os
import re
import subprocess
import sys
import zipfile
from urllib.request import urlopen

from hatchling.builders.wheel import WheelBuilder


def test_the_wheel_serves_the_whole_page_outside_the_checkout(tmp_path, pytestconfig, write):
    (wheel,) = WheelBuilder(str(pytestconfig.rootpath)).build(
        directory=str(tmp_path), versions=["standard"]
    )
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    for data in (
        "pca_core/examples/iris.csv",
        "pca_core/export/reproduce.R.txt",
        "components/panels/export/report.html",
    ):
        assert (tmp_path / "site" / data).exists()
    installed = {
        path.name
        for path in (tmp_path / "site").glob("[!.]*")
        if "." not in path.name or path.suffix == ".py"
    }
    assert installed == {"eigenlens", "components", "pca_core", "pca_server"}
    table = write("a,b\n1.5,2\n2.5,1\n4,7\n")
    command = [sys.executable, "-m", "eigenlens", str(table), "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"(http://127.0.0.1:\d+)/\?data=\w{32}", server.stdout.readline())[
                1
            ]
            files = re.findall(r'"(files/[^"]+)"', urlopen(address).read().decode())
            for file in [
                *files,
                next(filter(re.compile("main").search, files)).replace("main", "lib/page/uploads"),
            ]:
                assert urlopen(f"{address}/{file}").headers.get_content_type() != "text/html"
        finally:
            server.terminate()
