"""Marking a whole class: submissions in, marks and feedback out."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from tqdm import tqdm

from unrolled.grading import GradingError, Ungradable
from unrolled.grading.copies.report import HandIn, write_copies
from unrolled.grading.gradebook.entries import LATE, Entry
from unrolled.grading.gradebook.format_1 import update_digests
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.locks import only_one, record_lock
from unrolled.grading.gradebook.merging import merge
from unrolled.grading.gradebook.moves import Source
from unrolled.grading.gradebook.publishing import publish, withdraw
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.reports import write_by_hand
from unrolled.grading.limits import Limits
from unrolled.grading.marking.papers import Papers
from unrolled.grading.marking.rehearsal import require_full_marks
from unrolled.grading.marking.workers import Workers
from unrolled.grading.sandbox.bubblewrap import Sandbox
from unrolled.grading.submissions.archive import open_submissions
from unrolled.grading.submissions.matching import Matcher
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
    chapters: tuple[Path, ...] = ()  # whose code is no sign of copying
    late: Mapping[str, str] = MappingProxyType({})  # the parts of `LateRule` to change


def grade_class(papers: Papers, source: Path, out: Path, options: Options) -> list[str]:
    """Mark the notebooks in ``source``, and join them to the marks already in ``out``.

    Returns what to tell the lecturer.
    """
    assignment = papers.master.assignment
    if out.resolve() == source.resolve():
        raise GradingError(
            "Give --out a folder of its own, apart from the submissions."
        )
    scheme = papers.scheme
    scheme.require_distinct_columns()
    LateRule().changed(options.late)  # a mistyped option stops us early
    roster = read_roster(options.roster, options.encoding) if options.roster else None
    private = [papers.path, source, out, *filter(None, [options.roster])]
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
            people = roster.people if roster else book.roster() or papers.people()
            papers.meet(people, book.entries)
            matcher = Matcher(files, people, assignment.name)
            workers = Workers(
                assignment.master.parent,
                sandbox,
                options.limits,
                book.results,
                options.jobs,
            )
            with closing(workers):
                for master in papers.unproven():
                    require_full_marks(master, papers.paper(master), workers)
                entries, digests = _mark(find_students(matcher), papers, workers)
            with record_lock(out):
                book = Gradebook(out, scheme)  # with the edits that were made meanwhile
                update_digests(book.entries, digests)
                origin = Source(source, {str(file.path) for file in files})
                book.entries = merge(book.entries, entries, origin, matcher)
                _compare(book, papers, options)
                return _save(book, roster, options)


def _compare(book: Gradebook, papers: Papers, options: Options) -> None:
    """Find the work that is unusually alike, in this run and the earlier ones."""
    hand_ins = [
        HandIn(e.student, e.key, e.files, sources, e.details.get("group", ""))
        for e in book.entries
        if e.key and (sources := papers.sources(e.student))
    ]
    write_copies(book.out, book.scheme.name, hand_ins, options.chapters)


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
    students: list[Student], papers: Papers, workers: Workers
) -> tuple[list[Entry], dict[str, str]]:
    """An entry for each student, and each notebook's digest by its digest in format 1.

    A group's files are read once, for all its members.
    """
    digests: dict[str, str] = {}
    works: dict[object, Entry] = {}
    entries = []
    with tqdm(students, "Marking", unit=" students") as progress:
        for student in progress:
            shared = papers.sharing_key(student)
            if shared not in works:
                works[shared] = _work(student, papers, workers, digests)
            entry = Entry(student.name, student.details, sender=student.sender)
            entry.take_work(works[shared])
            if student.late:
                entry.notes.insert(0, LATE)
            entries.append(entry)
        workers.wait()
    return entries, digests


def _work(
    student: Student, papers: Papers, workers: Workers, digests: dict[str, str]
) -> Entry:
    """An entry for the student's files, without the student."""
    files = student.files
    entry = Entry("", {}, [str(file.path) for file in files])
    if not files:
        return entry
    try:
        file, submission = papers.read(student)
    except Ungradable as problem:
        return replace(entry, problem=str(problem))
    digests[submission.digest_in_format_1()] = submission.digest()
    if len(files) > 1:
        entry.notes.append(f"marked {file.path.name}, of {len(files)} files")
    entry.work = submission.digest()
    try:
        master, notes = papers.master_for(student, submission)
    except Ungradable as problem:
        return replace(entry, problem=str(problem))
    entry.notes += notes
    return replace(entry, problem="", key=workers.add(papers.paper(master), submission))
