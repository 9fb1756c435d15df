"""Put the Dash app together."""

from dash import Dash

from components import shell
from components.framework import edits
from components.framework.document import App
from components.panels.export import downloads
from components.panels.frame import share
from components.panels.lab import move
from pca_server import errors
from pca_server.backend import Backend
from pca_server.settings import Settings
from pca_server.web import compression, housekeeping, routes, security


def create_app(settings: Settings) -> Dash:
    app, backend = App(), Backend(settings)
    security.register(app.server, settings)
    errors.register(app.server)
    compression.register(app.server)
    for with_routes in (routes, housekeeping, move, downloads):
        with_routes.register(app.server, backend)
    for with_callbacks in (shell, edits, share):
        with_callbacks.register(app, backend)
    return app
