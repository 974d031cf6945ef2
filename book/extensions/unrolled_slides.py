"""Sphinx extension: the lecture decks, and a button on each chapter that has one.

The decks are no pages of Sphinx's, so they stay out of the search and the book's PDF.
"""

from functools import partial
from pathlib import Path
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from unrolled.authoring import AuthoringError
from unrolled.authoring.contents import Contents
from unrolled.authoring.slides import FOLDER
from unrolled.authoring.slides.deck import deck_names, read_deck
from unrolled.authoring.slides.folder import write_decks
from unrolled.plots.frames import stored_pictures

BUTTONS = '<p class="launch">'  # as unrolled_launch starts its row


def add_button(
    names: list[str], app: Sphinx, doctree: nodes.document, page: str
) -> None:
    """Last in the row under the title."""
    name = page.removeprefix("chapters/")
    if name != page and name in names:
        row = next(raw for raw in doctree.findall(nodes.raw) if BUTTONS in raw.astext())
        button = f'<a class="slides" href="../{FOLDER}/{quote(name)}.html">Slides</a>'
        row[:] = [nodes.Text(row.astext().replace("</p>", f"{button}</p>", 1))]


def write(contents: Contents, app: Sphinx, error: Exception | None) -> None:
    """A fault in a deck is logged as an error, which fails the build."""
    if error or not (names := deck_names(contents)):
        return
    try:
        decks = [read_deck(contents, name, stored_pictures) for name in names]
    except AuthoringError as fault:
        logging.getLogger(__name__).error(str(fault))
    else:
        write_decks(contents, decks, Path(app.outdir))


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this."""
    contents = Contents(Path(app.srcdir))
    names = deck_names(contents)
    app.connect("doctree-resolved", partial(add_button, names), priority=600)
    app.connect("build-finished", partial(write, contents), priority=950)
    return {"parallel_read_safe": True}
