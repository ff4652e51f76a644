"""A shop, made by a factory."""

from flask import Flask


def create_app() -> Flask:
    app = Flask(__name__)

    from . import pages

    app.register_blueprint(pages.blueprint)
    return app
