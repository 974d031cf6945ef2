"""Lecture decks: short Markdown that quotes the chapters, shown by reveal.js."""

from unrolled.authoring import AuthoringError

FOLDER = "slides"  # of the sources in a course, and of the decks in its site


class SlideError(AuthoringError):
    """A fault at one place in a deck. Whoever knows the file and the line adds them."""
