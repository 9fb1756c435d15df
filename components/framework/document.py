"""The HTML document around the Dash layout, with its scripts and styles joined into few files.

Every address in it is relative, so the app works under any path without being told which.
"""

import hashlib
import json
import pkgutil
import re
from collections.abc import Callable
from functools import cached_property, partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dash import Dash
from dash.fingerprint import check_fingerprint
from flask import Response, abort, request
from jinja2 import Template
from plotly.io.json import to_json_plotly

from pca_server.web.static import with_static_files

# The wheel has the assets inside this package, and a checkout has them beside it.
PACKAGE = Path(__file__).parent.parent
ASSETS = next(filter(Path.is_dir, [PACKAGE / "assets", PACKAGE.parent / "assets"]))
LOGO = "data:image/svg+xml," + quote((ASSETS / "logo.svg").read_text("utf-8").strip())
TABS_OF_PLOTS = {"steps", "explore"}
LIBRARIES = ("dash", "dash-bootstrap-components", "plotly", "bootstrap-flask")
# Bootstrap-Flask ships Bootstrap's files, so that the page needs no other host.
BOOTSTRAP = Path(str(files("flask_bootstrap") / "static/bootstrap5/css"))


class App(Dash):
    def __init__(self) -> None:
        super().__init__(
            "eigenlens",
            title="Eigenlens",
            update_title=None,
            include_assets_files=False,
            suppress_callback_exceptions=True,  # a closed tab's parts are not in the layout
            enable_mcp=False,  # the environment could switch either of these on
            use_async=False,
        )
        own = b"".join(path.read_bytes() for path in sorted(ASSETS.rglob("*.*")))
        theirs = str([*map(version, LIBRARIES)]).encode()
        self.version = hashlib.sha256(own + theirs).hexdigest()[:12]
        self._dash_scripts, self._dash_config = "", dict[str, Any]()
        self.server.wsgi_app = with_static_files(
            self.server.wsgi_app, self.version, self._static_files()
        )

    def index(self, path: str = "") -> str:
        if path:  # Dash would answer any path with the page
            abort(404)
        return self._documents[request.args.get("tab", "steps") in TABS_OF_PLOTS]

    def interpolate_index(self, **parts: Any) -> str:  # type: ignore[override]
        self._dash_scripts = parts["scripts"] + parts["renderer"]
        self._dash_config = json.loads(re.sub(r"</?script[^>]*>", "", parts["config"]))
        return self._render(with_plotly=True)

    def serve_layout(self) -> Response:
        return Response(self._layout_json, mimetype="application/json")

    @cached_property
    def _layout_json(self) -> str:
        return str(to_json_plotly(self.layout))

    @cached_property
    def _documents(self) -> dict[bool, str]:
        with self.server.test_request_context():
            return {True: super().index(), False: self._render(with_plotly=False)}  # type: ignore[no-untyped-call]

    def _render(self, with_plotly: bool) -> str:
        folder = f"files/{self.version}"
        config = self._dash_config | {
            "requests_pathname_prefix": "./",
            "serve_locally": False,  # so that it takes plotly from the address below
            "plotlyjs_url": f"{folder}/plotly.js",
            "python_version": "",
        }
        template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
        return str(template.render(config=config, files=folder, logo=LOGO, with_plotly=with_plotly))

    def _static_files(self) -> dict[str, Callable[[], bytes]]:
        paths = {path.relative_to(ASSETS).as_posix(): path for path in ASSETS.rglob("*.mjs")}
        # The joined script asks for these beside itself.
        paths |= {path.name: path for path in Path(str(files("dash") / "dcc")).glob("async-*.js")}
        paths["plotly.js"] = Path(str(files("plotly") / "package_data/plotly.min.js"))
        paths["fonts/bootstrap-icons.woff2"] = BOOTSTRAP / "font/fonts/bootstrap-icons.woff2"
        styles = [BOOTSTRAP / "bootstrap.min.css", BOOTSTRAP / "font/bootstrap-icons.min.css"]
        return {name: path.read_bytes for name, path in paths.items()} | {
            "page.css": partial(_joined, [*styles, *sorted(ASSETS.glob("*.css"))]),
            "dash-renderer.js": self._joined_scripts,
        }

    def _joined_scripts(self) -> bytes:
        """Dash's, in its own order. With none inline, the security policy can forbid those."""
        self._documents  # noqa: B018 (making them is what lists the scripts)
        parts = [(ASSETS / "visitor.js").read_bytes()]
        for attributes, code in re.findall(r"(?s)<script(.*?)>(.*?)</script>", self._dash_scripts):
            if "polyfill" in attributes:  # for old browsers; it slows plotly down
                continue
            if found := re.search(r'_dash-component-suites/(\w+)/([^"]+)', attributes):
                name, _ = check_fingerprint(found[2])  # type: ignore[no-untyped-call]
                parts.append(pkgutil.get_data(found[1], name) or b"")
            else:
                parts.append(code.encode())
        return b"\n;".join(parts)


def _joined(paths: list[Path]) -> bytes:
    return b"\n".join(path.read_bytes() for path in paths)
