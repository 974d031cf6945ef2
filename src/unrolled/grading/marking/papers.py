"""Which master each student's notebook is marked against."""

from collections.abc import Iterable
from pathlib import Path

from otter.assign.solutions import SOLUTION_CELL_TAG

from unrolled.grading.assignment.master import QUESTION, Master
from unrolled.grading.copies.pieces import Sources
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.scheme import Item, Scheme
from unrolled.grading.marking.workers import Paper
from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.notebook import Submission, choose
from unrolled.grading.submissions.roster import Person
from unrolled.grading.submissions.students import Student


class Papers:
    """One master for the whole class."""

    def __init__(self, master: Master) -> None:
        self.master = master
        self.path: Path = master.assignment.master  # which no notebook may read
        assignment = master.assignment
        self._sources = Sources.of(master)
        self.scheme = Scheme(assignment.name, assignment.digest, items_of(master))

    def people(self) -> list[Person]:
        """The class, if it is known without a roster."""
        return []

    def meet(self, people: Iterable[Person], entries: Iterable[Entry]) -> None:
        """Learn this run's class, and the marks folder's rows."""

    def unproven(self) -> list[Master]:
        """The masters whose own solutions are to be marked first."""
        return [self.master]

    def sharing_key(self, student: Student) -> object:
        """Equal for those whose work need be read and marked only once."""
        return tuple(student.files)

    def read(self, student: Student) -> tuple[File, Submission]:
        """The student's notebook, or else `Ungradable`."""
        return choose(student.files, self.master.assignment)

    def master_for(
        self, student: Student, submission: Submission
    ) -> tuple[Master, list[str]]:
        """The master and any notes for `status`, or else `Ungradable`."""
        return self.master, []

    def sources(self, student: str) -> Sources | None:
        """What the student was given, and its solutions, for finding copies."""
        return self._sources

    def paper(self, master: Master) -> Paper:
        """One of the masters, for a worker."""
        own = {
            item.name: {"prompt": item.prompt, "rubric": item.rubric}
            for item in items_of(master)
            if item not in self.scheme.questions
        }
        return Paper(master.assignment, self.scheme.digest, own)


def items_of(master: Master) -> list[Item]:
    """The questions, with each coded one's solution in its rubric."""
    items = []
    for question in master.assignment.questions:
        solution = [
            f"````python\n{cell.source}\n````"
            for cell in master.solved
            if cell.metadata.get(QUESTION) == question.name
            and cell.cell_type == "code"
            and SOLUTION_CELL_TAG in cell.metadata.get("tags", [])
        ]
        rubric = "\n\n".join([*solution, question.rubric]).strip()
        name, points, by_hand = question.name, question.points, question.by_hand
        items.append(Item(name, points, by_hand, question.prompt, rubric))
    return items
