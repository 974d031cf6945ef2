"""Serving the page on this computer alone, until the marker stops it."""

import logging
import secrets
import signal
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import waitress

from unrolled.grading import GradingError
from unrolled.grading.desk.app import make_app
from unrolled.grading.desk.folder import Folder
from unrolled.grading.desk.guard import guarded
from unrolled.grading.desk.views import Desk
from unrolled.grading.gradebook.locks import only_one

LOOPBACK = "127.0.0.1"


def serve(out: Path, port: int, hide_names: bool, open_browser: bool) -> list[str]:
    """Serve the marks in ``out`` until Ctrl-C. Returns what to tell the lecturer."""
    if not (out / ".marking").is_dir():
        raise GradingError(f"{out} is not the --out of a run of `unrolled grade`.")
    refusal = (
        f"`unrolled mark` already has {out} open: use the address that it printed."
    )
    with only_one(out, "mark.lock", refusal):
        folder = Folder(out)
        folder.publish()
        _run(Desk(folder, hide_names), port, open_browser)
        lines = folder.publish()
    if folder.warning:
        lines.append(
            "grades.csv lacks the latest entries: close it, and run this again."
        )
    return lines


def _run(desk: Desk, port: int, open_browser: bool) -> None:
    token = secrets.token_urlsafe(24)
    app = guarded(make_app(desk), token)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(app, host=LOOPBACK, port=port)
    address = f"http://{LOOPBACK}:{server.effective_port}/{token}/"
    # Closing the terminal is another way to stop, and must leave the folder as whole.
    for name in signal.Signals.__members__.keys() & {"SIGTERM", "SIGHUP"}:
        signal.signal(signal.Signals[name], signal.default_int_handler)
    stopped = threading.Event()
    threading.Thread(target=desk.folder.keep_up, args=[stopped], daemon=True).start()
    if open_browser:  # a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        print(
            f"Mark at {address}\nEach entry is saved at once. Ctrl-C stops.", flush=True
        )
        server.run()
    stopped.set()
