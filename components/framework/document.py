"""The Dash app and its HTML document. Every address in it is relative, so any path will do."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from dash import Dash
from flask import abort, request

from components.assets_folder import ASSETS
from components.framework import static_files
from components.framework.page_callback import FAILURE_HOOK

LOGO = "data:image/svg+xml," + quote((ASSETS / "logo.svg").read_text("utf-8").strip())
GATHERED = ("lib", "styles")  # folders of assets that main.mjs and the joined style sheet bring in
TABS_OF_PLOTS = {"steps", "explore"}
# Dash accepts only an absolute prefix. It gets this one, and the document drops the first slash.
ROOT = "/./"


class App(Dash):
    def __init__(self) -> None:
        folder = static_files.versioned_folder()
        self._plotly_script = f'<script defer src="{folder}/plotly/plotly.min.js"></script>'
        super().__init__(
            "eigenlens",
            title="Eigenlens",
            update_title=None,
            index_string=Path(__file__).with_suffix(".html").read_text("utf-8"),
            requests_pathname_prefix=ROOT,
            routes_pathname_prefix="/",
            assets_folder=str(ASSETS),
            assets_external_path=folder,
            assets_path_ignore=[f"^{name}$" for name in GATHERED],
            extra_hot_reload_paths=[str(ASSETS / name) for name in GATHERED],
            external_stylesheets=[f"{folder}/{static_files.STYLE_SHEET}"],
            hooks={"callback_resolved": FAILURE_HOOK},
            suppress_callback_exceptions=True,  # a closed tab's parts are not in the layout
            enable_mcp=False,  # the environment could switch either of these on
            use_async=False,
        )
        static_files.register(self.server, folder)
        self.server.before_request(_refuse_unknown_paths)

    def interpolate_index(self, *args: Any, **parts: Any) -> str:
        document: str = super().interpolate_index(*args, **parts)  # type: ignore[no-untyped-call]
        # Dash would fetch plotly itself, but gives up after 30 s: too soon for a crowded network.
        has_plots = request.args.get("tab", "steps") in TABS_OF_PLOTS
        replacements = {
            "{%logo%}": LOGO,
            "{%plotly%}": self._plotly_script if has_plots else "",
            f'"{ROOT}': '"./',
            '"\\u002f.\\u002f': '"./',  # as the configuration's JSON spells it
        }
        for old, new in replacements.items():
            document = document.replace(old, new)
        return document


def _refuse_unknown_paths() -> None:
    """Dash would answer any path with the page."""
    if request.url_rule and request.url_rule.rule == "/<path:path>":
        abort(404)
