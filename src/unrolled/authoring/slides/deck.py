"""A deck with its references resolved: the HTML of each slide, and its pictures."""

from collections.abc import Iterable
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from unrolled.authoring import AuthoringError
from unrolled.authoring.contents import Contents
from unrolled.authoring.slides import FOLDER, SlideError
from unrolled.authoring.slides.figures import Pictures, ReadFrames
from unrolled.authoring.slides.markup import MARKDOWN
from unrolled.authoring.slides.outline import Outline, Slide, read_outline
from unrolled.authoring.slides.references import References

Blocks = list[SyntaxTreeNode]


class ShownSlide(NamedTuple):
    """A slide, and its three parts as HTML."""

    source: Slide
    heading: str
    body: str
    notes: str


class Deck(NamedTuple):
    """``files`` are the pictures, by their paths from the deck's page."""

    outline: Outline
    slides: list[ShownSlide]
    files: dict[str, bytes]


def deck_names(contents: Contents) -> list[str]:
    """The listed chapters that have a deck, in the order of the contents."""
    sources = sorted((contents.root / FOLDER).glob("[!.]*.md"))
    pages = {f"chapters/{path.stem}": path.stem for path in sources}
    for page, name in pages.items():
        if page not in contents.pages and not contents.leaves_out(page):
            raise AuthoringError(
                f"{FOLDER}/{name}.md has no chapter: a deck takes the name of its "
                "notebook in chapters/."
            )
    return [pages[page] for page in contents.pages if page in pages]


def read_deck(contents: Contents, name: str, read_frames: ReadFrames) -> Deck:
    """The error lists every reference that does not resolve, with its file and line."""
    outline = read_outline(contents.root / FOLDER / f"{name}.md")
    renderer = _Renderer(contents, outline, Pictures(name, read_frames))
    slides = [renderer.slide(slide) for slide in outline.slides]
    if renderer.faults:
        raise AuthoringError("\n".join(renderer.faults))
    return Deck(outline, slides, renderer.pictures.files)


class _Renderer:
    def __init__(
        self, contents: Contents, outline: Outline, pictures: Pictures
    ) -> None:
        self.sources = contents.root / FOLDER
        self.outline = outline
        self.pictures = pictures
        self.references = References(contents, outline.name, pictures)
        self.faults: list[str] = []

    def slide(self, slide: Slide) -> ShownSlide:
        body = "".join(self._band(band) for band in _split(slide.body, "hr"))
        heading = self._blocks([slide.heading])
        return ShownSlide(slide, heading, body, self._blocks(slide.notes))

    def _band(self, blocks: Blocks) -> str:
        """What lies between two rules: the slide's whole width, or columns."""
        columns = [self._steps(column) for column in _split(blocks, "column")]
        if len(columns) == 1:
            return columns[0]
        inside = "".join(f'<div class="column">{column}</div>' for column in columns)
        return f'<div class="columns">{inside}</div>'

    def _steps(self, blocks: Blocks) -> str:
        first, *later = map(self._blocks, _split(blocks, "pause"))
        return first + "".join(f'<div class="step fragment">{s}</div>' for s in later)

    def _blocks(self, blocks: Iterable[SyntaxTreeNode]) -> str:
        html = ""
        for block in blocks:
            try:
                html += self._block(block)
            except SlideError as error:
                self.faults.append(f"{self.outline.place(block)}: {error}")
        return html

    def _block(self, block: SyntaxTreeNode) -> str:
        if block.type == "reference":
            return self.references.html(block.content)
        for node in block.walk():
            if node.type in ("reference", "pause", "column", "notes"):
                raise SlideError("A list or a quotation can hold only plain Markdown.")
            if node.type == "image":
                address = str(node.attrs["src"])
                node.attrs["src"] = self.pictures.own(self.sources, address)
        return MARKDOWN.renderer.render(block.to_tokens(), MARKDOWN.options, {})


def _split(blocks: Blocks, mark: str) -> list[Blocks]:
    parts: list[Blocks] = [[]]
    for block in blocks:
        if block.type == mark:
            parts.append([])
        else:
            parts[-1].append(block)
    return parts
