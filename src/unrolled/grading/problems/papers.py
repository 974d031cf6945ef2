"""Marking a class in which each student has a master of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from unrolled.grading import GradingError, Ungradable
from unrolled.grading.assignment.master import Master, read_master
from unrolled.grading.copies.pieces import Sources
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.marking.papers import Papers
from unrolled.grading.problems.drawing import question_names
from unrolled.grading.problems.register import MASTERS, Register, Setting
from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.notebook import Submission, choose
from unrolled.grading.submissions.roster import Person
from unrolled.grading.submissions.students import Student

LABEL = re.compile(r"Problem ([0-9a-f]{10})\.")  # in the forward pass's docstring
THEIR_OWN = "Each student has a problem of their own."
ANOTHERS = "the notebook holds a problem that was set for another student"


class OwnPapers(Papers):
    """The folder that ``unrolled assign --roster`` wrote."""

    def __init__(self, folder: Path) -> None:
        self.register = Register.read(folder)
        self.load = cache(lambda file: read_master(folder / MASTERS / file))
        first = self.register.settings[0]
        super().__init__(self.load(first.file))
        self.path = folder
        self.drawn = frozenset(q for name in first.labels for q in question_names(name))
        items = [
            item._replace(prompt=THEIR_OWN, rubric=THEIR_OWN)
            if item.name in self.drawn
            else item
            for item in self.scheme.questions
        ]
        self.scheme = self.scheme._replace(
            digest=self.register.edition, questions=items
        )
        self.by_label = {
            label: setting
            for setting in self.register.settings
            for label in setting.labels.values()
        }
        self.by_student: dict[str, Setting] = {}
        self.owners: dict[str, list[str]] = defaultdict(list)

    def people(self) -> list[Person]:
        """Those who were set a problem."""
        return self.register.people()

    def meet(self, people: Iterable[Person], entries: Iterable[Entry]) -> None:
        """Find each student's setting, and whom the lecturer has given a doubtful file."""
        found = self.register.settings_of(people)
        self.by_student = {person.name: setting for person, setting in found.items()}
        for entry in entries:
            for hand_in in set(entry.settled):
                self.owners[hand_in].append(entry.student)

    def unproven(self) -> list[Master]:
        """The first, and any that were edited. The rest passed when they were drawn."""
        masters = {s.digest: self._master(s) for s in self.register.settings}
        edited = [m for digest, m in masters.items() if m.assignment.digest != digest]
        return [self.master, *edited]

    def sharing_key(self, student: Student) -> object:
        """A group's notebook is marked for each member, against their own problem."""
        return student.name, tuple(student.files)

    def read(self, student: Student) -> tuple[File, Submission]:
        """Against the handout that it was made from, so its digest is the same for anyone."""
        setting = None if student.sender else self.by_student.get(student.name)
        master = self._master(setting) if setting else self.master
        file, submission = choose(student.files, master.assignment)
        labels = _labels(submission.code) & self.by_label.keys()
        if labels and not labels & _labels(master.assignment.given):
            origin = self._master(self.by_label[min(labels)])
            return choose(student.files, origin.assignment)
        return file, submission

    def master_for(
        self, student: Student, submission: Submission
    ) -> tuple[Master, list[str]]:
        """By who the student is, and never by what the notebook says."""
        name = student.name
        if student.sender:
            owners = self.owners[Entry.hand_in_of(student.sender, submission.digest())]
            if len(owners) != 1:
                raise Ungradable("not marked until it is one student's: then run again")
            (name,) = owners
        if name not in self.by_student:
            raise Ungradable("no problem was set for this student")
        master = self._master(self.by_student[name])
        others = _labels(submission.code) - _labels(master.assignment.given)
        return master, [ANOTHERS] if others else []

    def sources(self, student: str) -> Sources | None:
        """Right answers to one family are bound to agree, so they are not compared."""
        if student not in self.by_student:
            return None
        sources = Sources.of(self._master(self.by_student[student]))
        return replace(sources, ignored=self.drawn)

    def _master(self, setting: Setting) -> Master:
        master = self.load(setting.file)
        if _outline(master) != _outline(self.master):
            raise GradingError(
                f"{master.assignment.master} and {self.master.assignment.master.name} "
                "must have the same questions, for the same points."
            )
        return master


def _labels(code: Iterable[str]) -> set[str]:
    return {label for source in code for label in LABEL.findall(source)}


def _outline(master: Master) -> list[tuple[str, float, bool]]:
    return [(q.name, q.points, q.by_hand) for q in master.assignment.questions]
