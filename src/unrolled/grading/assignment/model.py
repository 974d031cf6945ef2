"""What marking needs to know about an assignment, as plain data."""

from pathlib import Path
from typing import NamedTuple

from unrolled.grading.assignment.statements import split
from unrolled.grading.kernel.watch import Rule


class Case(NamedTuple):
    """One test."""

    source: str  # the definition of one test function
    points: float
    hidden: bool
    hint: str


class Question(NamedTuple):
    """A coded question with its tests, or a derivation with its rubric."""

    name: str
    points: float
    by_hand: bool
    all_or_nothing: bool
    cases: list[Case]
    prompt: str
    rubric: str  # the Markdown of its solution block
    rule: Rule = Rule((), ())  # what its answer may not use


class Assignment(NamedTuple):
    """All that is read from a master."""

    name: str
    questions: list[Question]
    answer_names: set[str]  # what the handout's answer cells define
    answered: set[str]  # what the master's define, and so a test takes from the student
    given: list[str]  # the master's imports and definitions
    handout: list[tuple[str, str]]  # each cell's question ("" if none) and source
    files: dict[str, Path]  # what the notebook may open, by the name that it uses
    master: Path
    digest: str  # of everything that decides a mark
    checks: str = ""  # the source of the handout's cell of public checks

    @property
    def definitions(self) -> list[str]:
        """The functions and classes that the handout gives, which an answer may call."""
        return [each.source for each in split(self.given)[0] if each.defines]
