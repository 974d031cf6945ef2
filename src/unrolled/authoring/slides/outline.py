"""A deck's source, cut into lectures and slides. Nothing here reads a chapter."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from unrolled.authoring import AuthoringError
from unrolled.authoring.slides import FOLDER
from unrolled.authoring.slides.markup import MARKDOWN
from unrolled.user_files import UnreadableError, read_text

MINUTES = re.compile(r"\s*(\d+(?:\.\d+)?)\s*min(?:ute)?s?\.?\s*", re.IGNORECASE)


@dataclass
class Slide:
    """A heading, the blocks under it, and the blocks of its notes."""

    heading: SyntaxTreeNode
    body: list[SyntaxTreeNode] = field(default_factory=list)
    notes: list[SyntaxTreeNode] = field(default_factory=list)
    minutes: float = 0

    @property
    def opens_lecture(self) -> bool:
        """Whether it is a title slide."""
        return self.heading.tag == "h1"

    @property
    def title(self) -> str:
        """The heading's words, without their formatting."""
        return "".join(n.content for n in self.heading.walk() if _is_words(n))


@dataclass
class Outline:
    """``name`` is the chapter's, such as ``06_lstm``."""

    name: str
    slides: list[Slide]

    @property
    def lectures(self) -> list[list[Slide]]:
        """The slides of each lecture, from its title slide on."""
        lectures: list[list[Slide]] = []
        for slide in self.slides:
            if slide.opens_lecture:
                lectures.append([])
            lectures[-1].append(slide)
        return lectures

    def place(self, block: SyntaxTreeNode) -> str:
        """The file and line of a block, as editors read them."""
        assert block.map
        return f"{FOLDER}/{self.name}.md:{block.map[0] + 1}"


def read_outline(path: Path) -> Outline:
    """`#` starts a lecture, `##` a slide, and `Notes (2 min):` the slide's notes."""
    try:
        text = read_text(path, "utf-8", "Save it as UTF-8.")
    except UnreadableError as error:
        raise AuthoringError(str(error)) from None
    outline = Outline(path.stem, [])
    tree = SyntaxTreeNode(MARKDOWN.parse(text.replace("\N{NO-BREAK SPACE}", " ")))
    blocks = [block for block in tree.children if not _is_comment(block)]
    if not blocks or blocks[0].tag != "h1":
        raise AuthoringError(
            f"{FOLDER}/{path.name}:1: A deck starts with `# ` and its lecture's title."
        )
    in_notes = False
    for block in blocks:
        if block.tag in ("h1", "h2"):
            slide = Slide(block)
            outline.slides.append(slide)
            in_notes = False
        elif in_notes and block.type in ("notes", "pause", "column", "reference"):
            raise AuthoringError(
                f"{outline.place(block)}: This follows the notes, which end a slide. "
                "Move it above them, or start a slide with `## `."
            )
        elif block.type == "notes":
            slide.minutes = _minutes(block.info, outline.place(block))
            in_notes = True
        else:
            (slide.notes if in_notes else slide.body).append(block)
    return outline


def total_minutes(slides: list[Slide]) -> float:
    """How long the notes allow for these slides."""
    return sum(slide.minutes for slide in slides)


def _minutes(time: str, place: str) -> float:
    if not time:
        return 0
    if match := MINUTES.fullmatch(time):
        return float(match[1])
    raise AuthoringError(f"{place}: Write the time as in `Notes (1.5 min):`.")


def _is_comment(block: SyntaxTreeNode) -> bool:
    return block.type == "html_block" and block.content.startswith("<!--")


def _is_words(node: SyntaxTreeNode) -> bool:
    return node.type in ("text", "code_inline", "math_inline")
