"""The summary's section, stored so that entering a mark does not compare the class again."""

from pathlib import Path

from markupsafe import Markup

SECTION = Path(".marking", "copies.html")


def summary_section(out: Path) -> Markup:
    """The HTML that `write_copies` left for ``out/summary.html``, if it has been run."""
    path = out / SECTION
    return Markup(path.read_text(encoding="utf-8") if path.exists() else "")
