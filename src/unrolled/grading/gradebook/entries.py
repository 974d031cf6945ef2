"""One row's entry in the record: the student, their work, and what was typed for it."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.submissions.roster import Person
from unrolled.grading.submissions.senders import Sender

MISSING = "missing: nothing was handed in"
REPLACES = "replaces a notebook from an earlier run"
LATE = "handed in late"


@dataclass
class Version:
    """A row as it was once written to grades.csv."""

    stamp: str
    generation: int  # of the sheet, which goes up whenever it gains rows
    cells: dict[str, str]
    tested: dict[str, str]  # the tests' marks, whether or not the cells show them
    taken: dict[str, str] = field(default_factory=dict)  # the edits last read from it


@dataclass(eq=False)
class Entry:
    """Stored as JSON, in format 2 of the marks' record."""

    student: str
    details: dict[str, str]

    # The work that counts.
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = MISSING  # why nothing was marked
    key: str = ""  # of the stored result
    work: str = ""  # a digest of the notebook
    # The work last found in each folder or zip, by a digest of its path.
    sources: dict[str, str] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)  # the digests of earlier work
    # Those of its digests that are still in format 1, until their notebooks are seen.
    inherited: list[str] = field(default_factory=list)

    # Whose it is. Only a row that is not from a roster has a sender.
    sender: Sender | None = None
    doubt: str = ""  # why its owner is not known
    candidates: list[str] = field(default_factory=list)  # whose it might be
    disowned: bool = False  # the lecturer has said that it is nobody's
    # The hand-ins that were in doubt, and turned out to be this student's.
    settled: list[str] = field(default_factory=list)

    # What the lecturer typed, by column.
    by_hand: dict[str, str] = field(default_factory=dict)
    seen_by_hand: str = ""  # the work that those marks were given for
    based_on: dict[str, dict[str, str]] = field(default_factory=dict)  # for an override
    disputed: dict[str, str] = field(default_factory=dict)  # what another copy says
    timed: dict[str, str] = field(default_factory=dict)  # each stated time's work
    remarks: list[str] = field(default_factory=list)  # on the edits of the last run
    versions: list[Version] = field(default_factory=list)  # newest last

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """The entry that was stored with each dataclass as its fields."""
        entry = cls(**stored)
        entry.sender = stored["sender"] and Sender(**stored["sender"])
        entry.versions = [Version(**version) for version in stored["versions"]]
        return entry

    @property
    def person(self) -> Person:
        """The student, as a roster would list them."""
        return Person(self.student, {"name": self.student} | self.details)

    @property
    def hand_in(self) -> str:
        """Tells this notebook under this name from another student's ``hw.ipynb``."""
        return self.hand_in_of(self.sender, self.work) if self.sender else ""

    @staticmethod
    def hand_in_of(sender: Sender, work: str) -> str:
        """`hand_in`, before there is an entry."""
        return f"{sender.key}/{work}"

    def enter(
        self, column: str, cell: str, scheme: Scheme, tested: dict[str, str]
    ) -> None:
        """Keep a cell that was typed beside the ``tested`` marks. An empty one undoes."""
        marks = {"score", *(question.name for question in scheme.questions)}
        coded = {question.name for question in scheme.questions if not question.by_hand}
        for typed in (self.by_hand, self.based_on, self.disputed):
            typed.pop(column, None)
        if cell:
            self.by_hand[column] = cell
        if cell and column in coded:
            self.based_on[column] = {column: tested.get(column, "")}
        if cell and column in marks:
            self.seen_by_hand = self.work
        elif not self.by_hand.keys() & marks:
            self.seen_by_hand = ""

    def take_work(self, other: Self) -> None:
        """Count the files of ``other`` in place of this entry's."""
        is_replaced = self.files and self.work != other.work
        if is_replaced and self.work not in self.replaced:
            self.replaced.append(self.work)
        self.files = list(other.files)
        self.notes = list(other.notes)
        self.problem = other.problem
        self.key = other.key
        self.work = other.work

    def take_marks(self, other: Self) -> None:
        """Take over what was typed for ``other``. Two marks that differ are disputed."""
        for column, cell in other.by_hand.items():
            if self.by_hand.get(column, cell) != cell:
                self.disputed[column] = self.by_hand[column]
        self.by_hand |= other.by_hand
        self.based_on |= other.based_on
        self.disputed |= other.disputed
        self.timed |= other.timed
        self.seen_by_hand = other.seen_by_hand or self.seen_by_hand

    def absorb(self, other: Self) -> None:
        """Become the one row for this entry and ``other``, whose work is this student's."""
        if not self.files or other.work not in ("", *self.replaced):
            has_another = self.work not in ("", other.work)
            self.take_work(other)
            if has_another:
                self.notes.append(REPLACES)
        self.sources = other.sources | self.sources
        self.replaced += other.replaced
        self.settled += other.settled
        if other.doubt:
            self.settled.append(other.hand_in)
        self.take_marks(other)
        self.versions = [*deepcopy(other.versions), *self.versions]

    def give_up_work(self) -> None:
        """Forget files that have turned out to be another's."""
        self.take_work(type(self)(self.student, {}))
        self.sources.clear()
        self.replaced.clear()
        self.settled.clear()

    def give_up_marks(self) -> None:
        """Forget what was typed, once another entry has taken it."""
        self.by_hand.clear()
        self.based_on.clear()
        self.disputed.clear()
        self.timed.clear()
        self.seen_by_hand = ""
