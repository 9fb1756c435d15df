"""Eigenlens as a web app: `gunicorn app:server`, or `python app.py`."""

from dash import Dash

from components import editing, shell
from components.document import App
from components.panels import export, share
from components.panels.lab import moving
from pca_server import compression, housekeeping, refusals, routes, safety
from pca_server.library import Library
from pca_server.settings import Settings


def create_app(settings: Settings) -> Dash:
    app, library = App(), Library(settings)
    safety.register(app.server, settings)
    refusals.register(app.server)
    compression.register(app.server)
    for routed in (routes, housekeeping, moving, export):
        routed.register(app.server, library)
    for called_back in (shell, editing, share):
        called_back.register(app, library)
    return app


server = create_app(Settings()).server

if __name__ == "__main__":
    from pca_cli import main

    main()
