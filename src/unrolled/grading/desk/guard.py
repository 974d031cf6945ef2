"""Keeping the page to its marker: no other user, site or student's text can use it."""

from wsgiref.types import WSGIApplication

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden
from werkzeug.middleware.dispatcher import DispatcherMiddleware

HEADERS = {
    # MathJax writes its own styles, but no style can name anything to fetch.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: Flask, token: str) -> WSGIApplication:
    """``app`` under ``/token``. A cookie would also go to every other local server."""
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = 1_000_000

    @app.before_request
    def require_own_origin() -> None:
        own = f"http://{request.host}"
        unstated = own if request.method == "GET" else None
        if request.headers.get("Origin", unstated) != own:
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    refusal = Forbidden("Open the whole address that `unrolled mark` last printed.")
    return DispatcherMiddleware(refusal, {f"/{token}": app})
