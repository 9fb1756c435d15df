"""Eigenlens as a web app: `gunicorn app:server`, or `python app.py`."""

from components.application import create_app
from eigenlens.command import main
from pca_server.settings import Settings

if __name__ == "__main__":
    main()  # it makes its own app, if the command needs one
else:
    app = create_app(Settings())
    server = app.server
