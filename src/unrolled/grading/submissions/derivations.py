"""Finding a student's derivations, and all else that a person may have to read."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from nbformat import NotebookNode

from unrolled.grading import Ungradable
from unrolled.grading.assignment.format_1 import format_1_stamps
from unrolled.grading.assignment.landmarks import SETUP_END, SETUP_HEADING
from unrolled.grading.assignment.model import Assignment
from unrolled.grading.assignment.stamps import text_digest
from unrolled.grading.assignment.statements import split
from unrolled.grading.limits import MAX_PICTURE_BYTES
from unrolled.grading.submissions import pictures
from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.cells import Cell, headings
from unrolled.grading.typeset import typeset

OPENING = 200  # characters by which a cell of the handout is recognised
ALIKE = 0.8
TOTAL_HEADING = "## Your total"
CHECK = re.compile(r"grader\.(check|total)\([^#\n]*\)\s*")  # a cell with nothing else


class Passage(NamedTuple):
    """Something for the marker to read."""

    text: str
    pictures: Sequence[str] = ()  # data addresses
    place: str = ""
    # "added" text, an "edited" prompt, other "code", an "answer" in code, or a "file"
    kind: str = "added"
    question: str = ""  # the coded one that it lies under
    cells: Sequence[
        tuple[bool, str]
    ] = ()  # of an answer: whether each is code, and its text

    def parts(self) -> Sequence[tuple[bool, str]]:
        """The text cell by cell, each with whether it is code."""
        return self.cells or [(self.kind in ("code", "answer"), self.text)]

    @property
    def html(self) -> str:
        """The text with its formulas typeset."""
        return typeset(self.text)

    def shown(self) -> list[str]:
        """The pictures that a browser can draw."""
        return list(filter(pictures.can_be_shown, self.pictures))

    def not_shown(self) -> list[str]:
        """The media types of the others."""
        others = (p for p in self.pictures if not pictures.can_be_shown(p))
        return list(map(pictures.kind_of, others))


def _is_setup(cell: Cell) -> bool:
    """It may not be the master's: ``assign`` writes one, and a site adds its address."""
    source = cell.source.strip()
    is_whole = source.startswith(SETUP_HEADING) and source.endswith(SETUP_END)
    return cell.is_code and is_whole and "def " not in source


def find_writing(
    cells: list[Cell], assignment: Assignment
) -> tuple[dict[str, dict[str, Any]], list[Passage]]:
    """What the student put under each derivation, and what they put anywhere else.

    An answer lies between its question's prompt and the next question.
    """
    under: dict[str, list[Cell]] = {
        question.name: [] for question in assignment.questions if question.by_hand
    }
    given = [source for _, source in assignment.handout if source.strip()]
    given += [assignment.checks, TOTAL_HEADING]
    unchanged = {"", *map(_words, given)}
    # A class may still have the first release's handout, whose prompts differ.
    released = {s.text for s in format_1_stamps(f"exercises/{assignment.name}.ipynb")}
    elsewhere = []
    questions = _questions(cells, assignment)
    for cell, question, heading in zip(cells, questions, headings(cells), strict=True):
        is_given = _words(cell.source) in unchanged or _text_digest(cell) in released
        if is_given or _is_setup(cell) or CHECK.fullmatch(cell.source):
            # The handout's own code may be there to show the student's picture.
            shown = cell.pictures if cell.is_code and question in under else ()
            cell = Cell(cell.is_code, "", shown)
        if not (cell.source or cell.pictures):
            continue
        if question in under:
            under[question].append(cell)
        else:
            place = f"Under {heading}" if heading else "At the top"
            passage = _stray(cell, given, assignment)
            elsewhere.append(passage._replace(place=place, question=question))
    written = {
        name: _joined(own) | {"cells": _each(own)} for name, own in under.items()
    }
    return written, [p for p in elsewhere if p.text or p.pictures]


def files_beside(files: list[File], notebook: File) -> list[Passage]:
    """The other files that were handed in: each named, and shown if it is a picture."""
    passages = []
    room = MAX_PICTURE_BYTES
    for file in files:
        folders = (p for p in notebook.path.parents if file.path.is_relative_to(p))
        name = str(file.path.relative_to(next(folders)))
        shown = []
        kind = pictures.KINDS.get(file.path.suffix.lower())
        if kind and room > 0:
            try:
                data = file.read()
            except Ungradable as problem:
                name += f" ({problem})"
                room = 0  # each failure may have cost as much as the largest file
            else:
                room -= len(data)
                shown = [pictures.address(kind, data)] if room >= 0 else []
        passages.append(Passage(name, shown, kind="file"))
    return passages


def _questions(cells: list[Cell], assignment: Assignment) -> list[str]:
    """The question that each cell lies under, or "" for none."""
    openings = {"": TOTAL_HEADING}
    for question, source in assignment.handout:
        openings.setdefault(question, source)
    found = []
    current = ""
    met = set()
    for cell in cells:
        similarity = {
            name: _similarity(text, cell.source) for name, text in openings.items()
        }
        best = max(similarity, key=lambda name: (similarity[name], name not in met))
        if similarity[best] > ALIKE:
            current = best
            met.add(best)
        found.append(current)
    return found


def _joined(cells: list[Cell]) -> dict[str, Any]:
    text = "\n\n".join(cell.source for cell in cells).strip()
    text, pasted = pictures.take_out(text)
    attached = [picture for cell in cells for picture in cell.pictures]
    return {"text": text, "pictures": attached + pasted}


def _each(cells: list[Cell]) -> list[tuple[bool, str]]:
    return [(c.is_code, pictures.take_out(c.source)[0]) for c in cells if c.source]


def _stray(cell: Cell, given: list[str], assignment: Assignment) -> Passage:
    """A cell that is under no derivation. Of a prompt, only the student's lines."""
    passage = Passage(**_joined([cell]))
    originals = [text for text in given if _similarity(text, cell.source) > ALIKE]
    if cell.is_code:
        binds = {
            name for statement in split([cell.source])[0] for name in statement.binds
        }
        expected = originals or binds & {*assignment.answered, "grader"}
        return passage._replace(kind="answer" if expected else "code")
    if originals:
        old = {_words(line) for text in originals for line in text.splitlines()}
        new = [line for line in passage.text.splitlines() if _words(line) not in old]
        return passage._replace(text="\n".join(new), kind="edited")
    return passage


def _text_digest(cell: Cell) -> str:
    kind = "code" if cell.is_code else "markdown"
    return text_digest(NotebookNode(cell_type=kind, source=cell.source))


def _words(text: str) -> str:
    return " ".join(text.split())


def _similarity(original: str, source: str) -> float:
    """From 0 to 1, since students retitle a prompt, or type their answer into it."""
    opening = original[:OPENING]
    start = source.strip()[: len(opening)]
    return SequenceMatcher(None, opening.split(), start.split(), autojunk=False).ratio()
