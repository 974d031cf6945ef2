"""Sphinx extension: Chinese characters, for a device that has no font for them.

The font is cut into parts, and a browser fetches a part only to draw a character of it.
"""

import json
import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging
from unrolled_demos import KITS
from unrolled_sheets import cut_font

from unrolled.data.chinese import chinese_font
from unrolled.data.sources import DataError
from unrolled.demos.kit import Kit

SHEET = "chinese.css"
GLOSSARY = "book/glossary"
CHINESE = re.compile("[\u3001-\u303f\u3400-\u9fff\uff01-\uff5e]")
RANGES = "U+3001-303F,U+3400-9FFF,U+FF01-FF5E"  # the same, for a style sheet
# With one of these, nothing is fetched.
INSTALLED = (
    *("PingFang SC", "PingFangSC-Regular", "Microsoft YaHei"),
    *("Noto Sans CJK SC", "NotoSansCJKsc-Regular"),
)
FAMILIES = """html:root {
  --pst-font-family-base: var(--pst-font-family-base-system), "Site Chinese";
  --pst-font-family-heading: var(--pst-font-family-base);
  --pst-font-family-monospace: var(--pst-font-family-monospace-system), "Site Chinese";
}"""
logger = logging.getLogger(__name__)


def characters(texts: Iterable[str]) -> set[int]:
    """The code points of their Chinese."""
    return {ord(sign) for text in texts for sign in CHINESE.findall(text)}


def parts(app: Sphinx) -> list[set[int]]:
    """The characters of most pages; then the glossary's; then all that a demo can write."""
    site = Path(app.outdir)
    pages = {p: (site / f"{p}.html").read_text("utf-8") for p in app.env.found_docs}
    glossary = characters([pages.pop(GLOSSARY, "")])
    common = characters(pages.values())
    kits = (Kit.from_bytes(path.read_bytes()) for path in (site / KITS).glob("*.npz"))
    configs = (model.config for kit in kits for model in kit.models.values())
    written = characters(json.dumps(config, ensure_ascii=False) for config in configs)
    return [common, glossary - common, written - glossary - common]


def font_face(part: set[int], static: Path, is_last_resort: bool) -> str:
    """Write one part's file, and return its rule."""
    data = cut_font(chinese_font(), part)
    name = f"chinese-{sha256(data).hexdigest()[:8]}.woff"
    (static / name).write_bytes(data)
    sources = [*(f'local("{installed}")' for installed in INSTALLED), f"url({name})"]
    listed = ",".join(f"U+{code:X}" for code in sorted(part))
    return (
        f'@font-face{{font-family:"Site Chinese";src:{",".join(sources)};'
        f"font-display:swap;unicode-range:{RANGES if is_last_resort else listed}}}"
    )


def write_fonts(app: Sphinx, error: Exception | None) -> None:
    """The sheet names no font if the site has no Chinese, or none can be had."""
    if error:
        return
    static = Path(app.outdir, "_static")
    # A later rule is tried first, so the first need not list its thousands.
    wanted = [part for part in reversed(parts(app)) if part]
    try:
        rules = [font_face(part, static, part is wanted[0]) for part in wanted]
    except DataError as problem:
        logger.info(f"{problem} The site leaves Chinese to each reader's own fonts.")
        rules = []
    (static / SHEET).write_text("\n".join([*rules, FAMILIES]), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this."""
    app.add_css_file(SHEET)
    app.connect("build-finished", write_fonts, priority=950)
    return {"parallel_read_safe": True}
