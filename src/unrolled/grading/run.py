"""Marking a whole class: submissions in, marks and feedback out."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from otter.assign.solutions import SOLUTION_CELL_TAG
from tqdm import tqdm

from unrolled.grading import GradingError, Ungradable
from unrolled.grading.assignment.master import QUESTION, Master
from unrolled.grading.assignment.model import Assignment
from unrolled.grading.gradebook.entries import LATE, Entry
from unrolled.grading.gradebook.format_1 import update_digests
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.locks import only_one, record_lock
from unrolled.grading.gradebook.merging import merge
from unrolled.grading.gradebook.moves import Source
from unrolled.grading.gradebook.publishing import publish, withdraw
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.reports import write_by_hand
from unrolled.grading.gradebook.scheme import Item, Scheme
from unrolled.grading.limits import Limits
from unrolled.grading.marking.rehearsal import require_full_marks
from unrolled.grading.marking.workers import Workers
from unrolled.grading.sandbox.bubblewrap import Sandbox
from unrolled.grading.submissions.archive import File, open_submissions
from unrolled.grading.submissions.matching import Matcher
from unrolled.grading.submissions.notebook import choose
from unrolled.grading.submissions.roster import Roster, read_roster
from unrolled.grading.submissions.students import Student, find_students


class Options(NamedTuple):
    """What the lecturer may choose about a run."""

    roster: Path | None = None
    encoding: str = "utf-8"  # of text without a byte-order mark, and names in a zip
    limits: Limits = Limits()
    jobs: int = 1
    sandbox: bool = True
    data: tuple[Path, ...] = ()  # the cached data sets that a notebook may load
    late: Mapping[str, str] = MappingProxyType({})  # the parts of `LateRule` to change


def grade_class(master: Master, source: Path, out: Path, options: Options) -> list[str]:
    """Mark the notebooks in ``source``, and join them to the marks already in ``out``.

    Returns what to tell the lecturer.
    """
    assignment = master.assignment
    if out.resolve() == source.resolve():
        raise GradingError(
            "Give --out a folder of its own, apart from the submissions."
        )
    scheme = scheme_of(master)
    LateRule().changed(options.late)  # a mistyped option stops us early
    roster = read_roster(options.roster, options.encoding) if options.roster else None
    private = [assignment.master, source, out, *filter(None, [options.roster])]
    private = [path.resolve() for path in private]
    sandbox = Sandbox(assignment.files, list(options.data), private, options.sandbox)
    with open_submissions(source, options.encoding, out) as files:
        if options.roster and source.is_dir():
            files = [f for f in files if (source / f.path).resolve() != private[-1]]
        if not files:
            raise GradingError(f"There are no submissions in {source}.")
        sandbox.require()
        with only_one(out, "lock", f"Another run is writing to {out}."):
            with record_lock(out):
                book = Gradebook(out, scheme)  # a bad edit stops us early
            people = roster.people if roster else book.roster()
            matcher = Matcher(files, people, assignment.name)
            workers = Workers(
                assignment, sandbox, options.limits, book.results, options.jobs
            )
            with closing(workers):
                require_full_marks(master, workers)
                entries, digests = _mark(find_students(matcher), assignment, workers)
            with record_lock(out):
                book = Gradebook(out, scheme)  # with the edits that were made meanwhile
                update_digests(book.entries, digests)
                origin = Source(source, {str(file.path) for file in files})
                book.entries = merge(book.entries, entries, origin, matcher)
                return _save(book, roster, options)


def scheme_of(master: Master) -> Scheme:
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
    scheme = Scheme(master.assignment.name, master.assignment.digest, items)
    scheme.require_distinct_columns()
    return scheme


def _save(book: Gradebook, roster: Roster | None, options: Options) -> list[str]:
    """Write the folder, which remembers this run's roster and late rule."""
    book.rule = book.rule.changed(options.late)
    if roster:
        book.layout = roster.layout or book.layout
        book.maxima = roster.maxima
    withdraw(book.out)
    is_sheet_written = book.save()
    lines = publish(book)
    write_by_hand(book)
    if not is_sheet_written:
        raise GradingError(f"Close {book.table}, and run this again.")
    return lines


def _mark(
    students: list[Student], assignment: Assignment, workers: Workers
) -> tuple[list[Entry], dict[str, str]]:
    """An entry for each student, and each notebook's digest by its digest in format 1.

    A group's files are read once, for all its members.
    """
    digests: dict[str, str] = {}
    works: dict[tuple[File, ...], Entry] = {}
    entries = []
    with tqdm(students, "Marking", unit=" students") as progress:
        for student in progress:
            files = tuple(student.files)
            if files not in works:
                works[files] = _work(student.files, assignment, workers, digests)
            entry = Entry(student.name, student.details, sender=student.sender)
            entry.take_work(works[files])
            if student.late:
                entry.notes.insert(0, LATE)
            entries.append(entry)
        workers.wait()
    return entries, digests


def _work(
    files: list[File], assignment: Assignment, workers: Workers, digests: dict[str, str]
) -> Entry:
    """An entry for these files, with no student yet."""
    entry = Entry("", {}, [str(file.path) for file in files])
    if not files:
        return entry
    try:
        file, submission = choose(files, assignment)
    except Ungradable as problem:
        return replace(entry, problem=str(problem))
    digests[submission.digest_in_format_1()] = submission.digest()
    if len(files) > 1:
        entry.notes.append(f"marked {file.path.name}, of {len(files)} files")
    return replace(
        entry, problem="", work=submission.digest(), key=workers.add(submission)
    )
