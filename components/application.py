"""Put the Dash app together."""

from dash import Dash

from components import hosting_guide, shell
from components.framework.document import App
from components.panels.export import downloads
from components.panels.frame import share
from components.panels.lab import move
from pca_server import errors
from pca_server.backend import Backend
from pca_server.settings import Settings
from pca_server.web import housekeeping, routes, security


def create_app(settings: Settings) -> Dash:
    app, backend = App(), Backend(settings)
    shell.register(app, backend)
    share.register(app, backend)
    security.register(app.server, settings, app.csp_hashes())
    errors.register(app.server)
    hosting_guide.register(app.server)
    for with_routes in (routes, housekeeping, move, downloads):
        with_routes.register(app.server, backend)
    return app
