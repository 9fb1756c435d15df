import pytest

from components.application import create_app
from pca_server.backend import Backend
from pca_server.settings import Settings

TABLE = b"name,a,b\n,m,kg\nx,1.5,2\ny,2.5,<LOD\nz,4,7\nw,3,1\n"


class Site:
    """A test client for a server, and a Backend that plays another of its workers."""

    def __init__(self, folder, **settings):
        self.folder, self.settings = folder, Settings(data_dir=folder, **settings)
        self.client = create_app(self.settings).server.test_client()
        self.backend = Backend(self.settings)

    def post(self, content=TABLE, name="t.csv", **options):
        return self.client.post(
            "/api/datasets", data=content, query_string={"name": name}, **options
        )

    def upload(self, content=TABLE, name="t.csv"):
        answer = self.post(content, name)
        assert answer.status_code == 200, answer.json
        return answer.json["id"]

    def delete(self, answer):
        key = {"Eigenlens-Key": answer.headers["Eigenlens-Key"]}
        return self.client.delete(f"/api/datasets/{answer.json['id']}", headers=key)

    def page(self, link, edits=(), keys=()):
        """Ask for the page as a browser does, and return the answer."""
        calls = [{"edit": edit, "arguments": arguments} for edit, arguments in edits]
        value = {"link": link, "edits": calls, "keys": list(keys)}
        request = {
            "output": "page-answer.data",
            "outputs": {"id": "page-answer", "property": "data"},
            "inputs": [{"id": "page-request", "property": "data", "value": value}],
        }
        answer = self.client.post("/_dash-update-component", json=request)
        return answer.json["response"]["page-answer"]["data"]

    def files(self):
        """List the files in the data folder, except the hourly tallies of uploads."""
        found = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return sorted(path for path in found if path.parts[0] != "tallies")


@pytest.fixture
def open_site(tmp_path):
    return lambda folder="data", **settings: Site(tmp_path / folder, **settings)


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture
def backend(site):
    return site.backend
