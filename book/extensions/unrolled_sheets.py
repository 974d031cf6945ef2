"""Sphinx extension: of the theme's big style sheets and its icons, only what is used.

A rule goes if it needs a class that no page or script of the site names.
book/templates/layout.html keeps Font Awesome's own script and fonts out of the pages.
"""

import logging
import re
from base64 import b64encode
from collections.abc import Iterable
from glob import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import tinycss2
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

BIG_SHEETS = ("styles/bootstrap.css", "mystnb.*.css")
ICONS = "icons.css"
BUILT_BY_SCRIPTS = {"bs-tooltip-auto"}  # from parts, so no script has the whole name
CLASSES = re.compile(r"\bclass=\"([^\"]*)\"")
CHARACTER = re.compile(r"\"\\([0-9a-f]{2,5})\"")  # as a style sheet writes an icon
OLD_FACE = re.compile(r'@font-face\{font-family:"(?!Font Awesome 6)[^}]*\}')
FONT_FILES = re.compile(r"src:url\(\.\./webfonts/([\w-]+)\.woff2[^;}]*")


def may_match(selectors: list[Any], names: set[str]) -> bool:
    """Whether one of them needs no class but ``names``. Those in `:not()` do not count."""
    possible = True
    for before, token in zip([None, *selectors], selectors, strict=False):
        if token == ",":
            if possible:
                return True
            possible = True
        elif before == "." and token.type == "ident":
            possible &= token.value in names
    return possible


def used_rules(rules: Iterable[Any], names: set[str]) -> str:
    """The parsed ``rules`` as text, without those that can match nothing."""
    kept = []
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if inner := used_rules(tinycss2.parse_rule_list(rule.content), names):
                kept.append(f"@media{tinycss2.serialize(rule.prelude)}{{{inner}}}")
        elif rule.type == "qualified-rule":
            kept.append(rule.serialize() if may_match(rule.prelude, names) else "")
        elif rule.type != "whitespace":  # a comment may be a licence
            kept.append(rule.serialize())
    return "".join(kept)


def cut_sheet(path: Path, names: set[str]) -> str:
    """The sheet's text, for a site that has only those classes."""
    return used_rules(tinycss2.parse_stylesheet(path.read_text("utf-8")), names)


def cut_font(path: Path, characters: set[int]) -> bytes:
    """The font as WOFF, with only those characters, and with its notices."""
    font = TTFont(path, recalcTimestamp=False, recalcBBoxes=False)
    cutter = Subsetter(Options(layout_features=[], name_IDs=["*"]))
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    font.flavor = "woff"
    font.save(packed := BytesIO())
    return packed.getvalue()


def icon_sheet(static: Path, names: set[str]) -> str:
    """Font Awesome's sheet, holding the icons that it or another sheet still draws."""
    (folder,) = static.glob("vendor/fontawesome/*/")
    sheet = OLD_FACE.sub("", cut_sheet(folder / "css" / "all.min.css", names))
    codes = CHARACTER.findall(sheet + text_of(static, "*.css", "styles/*.css"))
    characters = {int(code, 16) for code in codes}
    characters |= {ord(sign) for sign in sheet if not sign.isascii()}

    def source(files: re.Match[str]) -> str:
        font = folder / "webfonts" / f"{files[1]}.ttf"
        data = b64encode(cut_font(font, characters)).decode()
        return f"src:url(data:font/woff;base64,{data})"

    return FONT_FILES.sub(source, sheet)


def text_of(folder: Path, *patterns: str) -> str:
    """All the files that match, as one text."""
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return "\n".join(path.read_text("utf-8", "replace") for path in paths)


def class_names(app: Sphinx) -> set[str]:
    """The classes of the pages, and every word of the scripts that may add one."""
    site = Path(app.outdir)
    pages = text_of(site, "*.html", "_modules/**/*.html")
    pages += text_of(site, *(f"{escape(page)}.html" for page in app.env.found_docs))
    scripts = [
        text_of(path.parent, escape(path.name))
        for path in (site / "_static").rglob("*js")
        if path.is_file()
        and not {"mathjax", "vendor"} & set(path.relative_to(site).parts)
    ]
    words = " ".join([*CLASSES.findall(pages), *scripts])
    return set(re.findall(r"[\w-]+", words)) | BUILT_BY_SCRIPTS


def write_sheets(app: Sphinx, error: Exception | None) -> None:
    """Once the pages are as they will be published."""
    if error:
        return
    static, names = Path(app.outdir, "_static"), class_names(app)
    for pattern in BIG_SHEETS:
        for path in static.glob(pattern):
            path.write_text(cut_sheet(path, names), "utf-8")
    (static / ICONS).write_text(icon_sheet(static, names), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this."""
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # it reports every table
    app.add_css_file(ICONS, priority=100)  # before the sheets that restyle the icons
    app.connect("build-finished", write_sheets, priority=900)
    return {"parallel_read_safe": True}
