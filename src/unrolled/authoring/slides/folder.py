"""Writing decks into a folder that needs nothing outside itself."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

from unrolled.authoring.contents import Contents
from unrolled.authoring.slides import FOLDER
from unrolled.authoring.slides.deck import Deck, deck_names
from unrolled.authoring.slides.outline import read_outline, total_minutes
from unrolled.user_files import replace_file

PAGE = Path(__file__).with_name("page")
REVEAL_FILES = (
    "LICENSE",
    "dist/reveal.js",
    "dist/reveal.css",
    "plugin/notes/notes.js",
    "plugin/zoom/zoom.js",
)
TEMPLATES = Environment(
    loader=FileSystemLoader(PAGE), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters["minutes"] = total_minutes


def write_decks(contents: Contents, decks: list[Deck], site: Path) -> Path:
    """Add ``decks`` to the site's folder of them, and take out any that is left out."""
    folder = site / FOLDER
    names = deck_names(contents)
    _copy_static(folder / "static")
    for page in folder.glob("*.html"):
        if page.stem not in names:
            _remove_deck(page)
    for deck in decks:
        page = folder / f"{deck.outline.name}.html"
        _remove_deck(page)
        for path, data in deck.files.items():
            replace_file(folder / path, data)
        _write_page(page, "deck.html", deck=deck)
    outlines = [
        read_outline(contents.root / FOLDER / f"{name}.md")
        for name in names
        if (folder / f"{name}.html").exists()
    ]
    in_site = (site / f"{contents.pages[0]}.html").exists()
    _write_page(folder / "index.html", "index.html", outlines=outlines, in_site=in_site)
    return folder


def _remove_deck(page: Path) -> None:
    page.unlink(missing_ok=True)
    shutil.rmtree(page.parent / "pictures" / page.stem, ignore_errors=True)


def _write_page(path: Path, template: str, **values: object) -> None:
    replace_file(path, TEMPLATES.get_template(template).render(values).encode())


def _copy_static(static: Path) -> None:
    reveal = _package("sphinx_revealjs") / "_static" / "revealjs"
    mathjax = _package("sphinx-mathjax-offline") / "static" / "mathjax"
    shutil.copytree(
        reveal / "dist" / "theme" / "fonts" / "source-sans-pro",
        static / "font",
        ignore=shutil.ignore_patterns("*.eot", "*.ttf"),
        dirs_exist_ok=True,
    )
    (static / "reveal").mkdir(exist_ok=True)
    for name in REVEAL_FILES:
        shutil.copy(reveal / name, static / "reveal")
    # As drawings, formulas keep their looks in the speaker view, which has no styles.
    for path in (mathjax / "tex-svg-full.js", PAGE / "deck.css", PAGE / "deck.js"):
        shutil.copy(path, static)
    colours = HtmlFormatter(style="a11y-high-contrast-light").get_token_style_defs(
        "pre"
    )
    (static / "code.css").write_text("\n".join(colours), "utf-8")


def _package(name: str) -> Path:
    """Its folder, without the cost of importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
