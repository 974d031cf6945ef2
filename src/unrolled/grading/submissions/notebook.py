"""From a student's files to the one notebook that is marked."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from unrolled.grading import Ungradable
from unrolled.grading.assignment.model import Assignment
from unrolled.grading.assignment.statements import split
from unrolled.grading.limits import MAX_CODE_BYTES, MB
from unrolled.grading.submissions.archive import File, inside
from unrolled.grading.submissions.cells import parse, places
from unrolled.grading.submissions.derivations import (
    Passage,
    files_beside,
    find_writing,
)

DECLARED = re.compile(r"""^grader = Checker\(\s*["'](.+?)["'],""", re.M)
MAX_NOTEBOOKS = 20


class WrongAssignment(Ungradable):
    """A sound notebook of some other kind, which cannot be a later draft of this one."""


@dataclass(frozen=True)
class Submission:
    """All that is marked of one student's work."""

    code: list[str]
    written: dict[str, dict[str, Any]]  # the text and pictures under each derivation
    places: list[str] = field(default_factory=list)  # where each cell of code is
    elsewhere: list[Passage] = field(default_factory=list)
    saved_total: float = 0  # the highest in the notebook's outputs

    def digest(self) -> str:
        """The work's identity, which running the notebook again does not change."""
        return self._digest

    def digest_in_format_1(self) -> str:
        """Its identity in a record of format 1, which knew nothing of ``elsewhere``."""
        return _hashed([self.code, self._answers()])

    @cached_property
    def _digest(self) -> str:
        # The marks' record holds these digests, so their form must not change. Edited
        # prompts are left out, since mending the master would edit them for everyone.
        elsewhere = self.elsewhere if self.written else []
        added = [p.text for p in elsewhere if p.kind == "added"]
        pasted = [
            picture
            for passage in elsewhere
            if passage.kind in ("added", "edited", "file")
            for picture in passage.pictures
        ]
        return _hashed([self.code, self._answers(), *added, *pasted])

    def _answers(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"text": answer["text"], "pictures": answer["pictures"]}
            for name, answer in self.written.items()
        }


def _hashed(parts: list[Any]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def choose(files: list[File], assignment: Assignment) -> tuple[File, Submission]:
    """The student's notebook. It never guesses between two that differ."""
    found: dict[str, tuple[File, Submission]] = {}
    problems: list[Ungradable] = []
    notebooks = []
    others = []
    for file in files:
        try:
            members = inside(file) if file.path.suffix.lower() == ".zip" else [file]
        except Ungradable as problem:
            problems.append(problem)
            continue
        notebooks += [m for m in members if _may_be_notebook(m)]
        others += [m for m in members if not _may_be_notebook(m)]
    if len(notebooks) > MAX_NOTEBOOKS:
        raise Ungradable(f"more than {MAX_NOTEBOOKS} notebooks")
    for file in notebooks:
        try:
            submission = read_submission(file.read(), assignment)
            found.setdefault(submission.digest(), (file, submission))
        except Ungradable as problem:
            others.append(file)  # it may hold the derivations
            problems.append(problem)
    if len(found) > 1:
        raise Ungradable(f"{len(found)} different notebooks; remove all but one")
    if found and all(isinstance(problem, WrongAssignment) for problem in problems):
        file, submission = found.popitem()[1]
        if submission.written and others:
            elsewhere = submission.elsewhere + files_beside(others, file)
            submission = replace(submission, elsewhere=elsewhere)
        return file, submission
    kinds = sorted({file.path.suffix[1:].upper() or "a file" for file in files})
    raise Ungradable(
        "; ".join(map(str, problems)) or f"no notebook, only {' and '.join(kinds)}"
    )


def read_submission(data: bytes, assignment: Assignment) -> Submission:
    """The work in a notebook's file, if it is an answer to this assignment."""
    cells, declared = parse(data)
    code = [cell.source for cell in cells if cell.is_code]
    if sum(map(len, code)) > MAX_CODE_BYTES:
        raise Ungradable(f"more than {MAX_CODE_BYTES // MB} MB of code")
    if match := DECLARED.search("\n".join(code)):
        declared = match[1]
    if declared != assignment.name:  # unlabelled work is recognised by what it defines
        defined = {name for statement in split(code)[0] for name in statement.binds}
        if declared and not assignment.answer_names <= defined:
            raise WrongAssignment(f"wrong assignment: this is {declared[:50]}")
        if assignment.answer_names and not assignment.answer_names & defined:
            raise WrongAssignment("wrong assignment: it answers none of the questions")
    written, elsewhere = find_writing(cells, assignment)
    saved_total = max((cell.total for cell in cells), default=0)
    return Submission(code, written, places(cells), elsewhere, saved_total)


def _may_be_notebook(file: File) -> bool:
    """Some browsers add .txt or .json to a download."""
    return bool(re.search(r"\.ipynb(\.txt|\.json)?$", file.path.name, re.I))
