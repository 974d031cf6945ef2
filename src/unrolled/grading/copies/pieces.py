"""A notebook's code and text, question by question."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

from unrolled.grading.assignment.handout import MARKER, PROMPT
from unrolled.grading.assignment.landmarks import PLACEHOLDER
from unrolled.grading.assignment.master import QUESTION, Master
from unrolled.grading.marking.runner import Result
from unrolled.grading.submissions.cells import Cell, headings
from unrolled.grading.submissions.notebook import DECLARED

ELSEWHERE = "elsewhere"  # stands for a question's name
MAX_CHARACTERS = 50_000  # of one notebook; the longest set's solutions have far fewer
DEFINITION = re.compile(r"^(?:def|class) +(\w+) *[(:]", re.M)
BLOCK = re.compile(r"^(?:def|class) +\w+ *[(:].*(?:\n+[ \t)].*)*", re.M)
BLANK_LINES = re.compile(r"\n\s*\n")


class Piece(NamedTuple):
    """A cell, or the part of one that answers one question."""

    question: str
    text: str
    is_code: bool


@dataclass(frozen=True)
class Sources:
    """What a student was given, and the solutions to it, with their rubrics."""

    given: tuple[Piece, ...]
    solution: tuple[Piece, ...]
    ignored: frozenset[str] = frozenset()  # the questions that are not compared

    @classmethod
    def of(cls, master: Master) -> Self:
        """Those of a master, whether it is the class's or one student's own."""
        given = tuple(
            Piece(
                c.metadata.get(QUESTION) or ELSEWHERE, c.source, c.cell_type == "code"
            )
            for c in master.blank
        )
        handed_out = {piece.text for piece in given}
        solution = tuple(
            Piece(
                cell.metadata.get(QUESTION) or ELSEWHERE,
                MARKER.sub("", PROMPT.sub("", cell.source)).strip(),
                cell.cell_type == "code",
            )
            for cell in master.solved
            if cell.source not in handed_out and PLACEHOLDER not in cell.source
        )
        checks = Piece(ELSEWHERE, master.assignment.checks, True)
        return cls((*given, checks), solution)

    @cached_property
    def given_lines(self) -> frozenset[str]:
        """Without their indentation."""
        lines = (line for piece in self.given for line in piece.text.splitlines())
        return frozenset(map(str.strip, lines))

    @cached_property
    def questions_by_name(self) -> dict[str, str]:
        """The question that asks for each function."""
        code = (piece for piece in self.solution if piece.is_code)
        return {name: p.question for p in code for name in DEFINITION.findall(p.text)}

    @cached_property
    def questions_by_place(self) -> dict[str, str]:
        """The question under each heading, by the place that a result gives it."""
        above = headings([Cell(piece.is_code, piece.text) for piece in self.given])
        pairs = list(zip(above, self.given, strict=True))
        return {f"Under {heading}": piece.question for heading, piece in pairs[::-1]}


def pieces_of(result: Result, sources: Sources) -> tuple[list[Piece], bool]:
    """What the student typed, and whether there was too much to take it all."""
    by_name = sources.questions_by_name
    pieces = []
    for passage in result.other_passages():
        question = sources.questions_by_place.get(passage.place, ELSEWHERE)
        if passage.kind in ("answer", "code"):
            pieces += _by_function(_without_checks(passage.text), question, by_name)
        elif passage.kind != "file":
            pieces.append(Piece(question, passage.text, False))
    for question in result.written:
        # Cells under a derivation are stored as one text, even an answer moved there.
        text = result.answer(question).text[: 2 * MAX_CHARACTERS]
        pieces.append(Piece(question, BLOCK.sub("", text), False))
        pieces += _by_function("\n\n".join(BLOCK.findall(text)), question, by_name)
    compared = (piece for piece in pieces if piece.question not in sources.ignored)
    return _within_limits([piece for piece in compared if piece.text.strip()])


def _without_checks(cell: str) -> str:
    """The checks may be from an earlier master, so they are not known by their text."""
    if not DECLARED.search(cell):
        return cell
    blocks = BLOCK.findall(cell)
    return "\n\n".join(block for block in blocks if not block.startswith("def test"))


def _by_function(code: str, question: str, by_name: dict[str, str]) -> list[Piece]:
    """A function tells its question better than a heading does, since cells move."""
    answers = [match for match in DEFINITION.finditer(code) if match[1] in by_name]
    if not answers:
        return [Piece(question, code, True)]
    edges = [0, *(match.start() for match in answers[1:]), len(code)]
    parts = defaultdict(list)
    for match, (start, end) in zip(answers, pairwise(edges), strict=True):
        parts[by_name[match[1]]].append(code[start:end])
    return [Piece(name, "".join(texts), True) for name, texts in parts.items()]


def _within_limits(pieces: list[Piece]) -> tuple[list[Piece], bool]:
    """Padding must not crowd out the answers, so stray cells and long ones go last."""

    def rank(k: int) -> tuple[bool, int]:
        return pieces[k].question == ELSEWHERE, len(pieces[k].text)

    kept = {}
    room = MAX_CHARACTERS
    for k in sorted(range(len(pieces)), key=rank):
        if room > 0:
            # Pygments takes quadratic time over a run of blank lines.
            text = BLANK_LINES.sub("\n\n", pieces[k].text[:room]).strip("\n")
            kept[k] = pieces[k]._replace(text=text)
        room -= len(pieces[k].text)
    return [kept[k] for k in sorted(kept)], room < 0
