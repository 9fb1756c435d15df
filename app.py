"""Eigenlens as a web app: `gunicorn app:server`, or `python app.py`."""

from dash import Dash

from components import editing, shell
from components.panels import export, steps
from components.panels.explore import how_many
from components.panels.lab import moving
from pca_server import compression, routes
from pca_server.library import Library
from pca_server.settings import Settings


def create_app(settings: Settings) -> Dash:
    app = Dash(
        __name__,
        title="Eigenlens",
        update_title=None,
        external_stylesheets=routes.STYLESHEETS,
        assets_path_ignore=["lib"],  # main.mjs imports these; Dash would run them a second time
        enable_mcp=False,  # the environment could switch either of these on
        use_async=False,
    )
    library = Library(settings)
    routes.register(app.server, library)
    compression.register(app.server)
    moving.register(app.server, library)
    export.register(app.server, library)
    for part in (shell, editing, steps, how_many):
        part.register(app, library)
    return app


server = create_app(Settings()).server

if __name__ == "__main__":
    from pca_cli import main

    main()
