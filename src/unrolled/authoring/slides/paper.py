"""A built deck in a Chromium, with every step shown: measured, pictured and printed."""

import re
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from unrolled.authoring.slides.folder import PAGE
from unrolled.authoring.slides.outline import Outline
from unrolled.user_files import replace_file

# The least size of each kind of lettering, in the pixels of a slide 720 high.
FLOORS = {"text": 24, "mathematics": 24, "code": 20, "a figure's lettering": 16}
CHINESE = re.compile("[\u3000-\u9fff]")
COLUMNS = ROWS = 3  # of a contact sheet
CELL = {"width": 648, "height": 368}  # a slide at half its size, and a gap
SHEET_STYLE = f"""
html.reveal-print .reveal .slides {{
  display: grid; grid-template-columns: repeat({COLUMNS}, 1280px); gap: 16px;
  zoom: 0.5 !important; background: grey;
}}
html.reveal-print .reveal .slides .pdf-page {{ height: 720px !important }}
body {{ width: {COLUMNS * CELL["width"]}px !important }}
"""


class Paper:
    """Holds one deck at a time. ``chinese_font`` is called only for a deck that needs it."""

    def __init__(self, tab: Page, chinese_font: Callable[[], Path]) -> None:
        self.tab = tab
        self.chinese_font = chinese_font

    def open(self, page: Path, notes: bool = False) -> None:
        """Lay out every slide as a page, and with ``notes`` a page of them after each."""
        options = "&showNotes=separate-page" if notes else ""
        self.tab.goto(f"{page.as_uri()}?print-pdf{options}")
        self.tab.locator(".pdf-page").first.wait_for(state="attached")
        if CHINESE.search(page.read_text("utf-8")):
            source = f'url("{self.chinese_font().as_uri()}")'
            face = f"@font-face {{ font-family: Chinese; src: {source} }}"
            self.tab.add_style_tag(content=face)
            self.tab.evaluate("document.fonts.load('1em Chinese', '中').then(() => {})")
        self.tab.evaluate("document.fonts.ready.then(() => {})")

    def faults(self, outline: Outline) -> list[str]:
        """What overflows, is too small or is not typeset, by the line of its slide."""
        found = self.tab.evaluate((PAGE / "measure.js").read_text("utf-8"), FLOORS)
        slides = enumerate(zip(outline.slides, found, strict=True), start=1)
        return [
            f"{outline.place(slide.heading)}: slide {number}: {fault}"
            for number, (slide, faults) in slides
            for fault in faults
        ]

    def print(self, path: Path) -> Path:
        """Write the PDF, and return its path."""
        pdf = self.tab.pdf(prefer_css_page_size=True, print_background=True)
        replace_file(path, pdf)
        return path

    def contact_sheets(self, outline: Outline, folder: Path) -> list[Path]:
        """Write pictures of nine slides each. The deck must then be opened again."""
        for stale in folder.glob(f"{outline.name}-[0-9]*.png"):
            stale.unlink()
        self.tab.add_style_tag(content=SHEET_STYLE)
        width, height = COLUMNS * CELL["width"], ROWS * CELL["height"]
        self.tab.set_viewport_size({"width": width, "height": height})
        sheets = []
        for sheet, _ in enumerate(outline.slides[:: COLUMNS * ROWS]):
            self.tab.evaluate(
                "y => (document.body.style.translate = `0 -${y}px`)", sheet * height
            )
            sheets.append(folder / f"{outline.name}-{sheet + 1}.png")
            replace_file(sheets[-1], self.tab.screenshot())
        return sheets


def untimed(outline: Outline) -> list[str]:
    """A fault for each slide that lacks notes or their minutes."""
    return [
        f"{outline.place(slide.heading)}: slide {number}: it has no `Notes (2 min): …`"
        for number, slide in enumerate(outline.slides, start=1)
        if not (slide.notes and slide.minutes)
    ]
