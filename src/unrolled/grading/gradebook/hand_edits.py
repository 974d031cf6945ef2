"""Taking what a lecturer typed into grades.csv, from whichever version of the sheet."""

from pathlib import Path

from unrolled.grading import GradingError
from unrolled.grading.gradebook.columns import COMPUTED, PENALTY
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.lateness import judge
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.sheet import SheetRow, read_sheet
from unrolled.grading.gradebook.spreadsheet import figure, number, same
from unrolled.grading.submissions.names import Names, joined


def take_edits(
    table: Path, entries: list[Entry], scheme: Scheme, rule: LateRule
) -> tuple[list[Entry], list[str]]:
    """Note the edits in ``entries``. Returns them in the table's order, and its columns."""
    rows, columns = read_sheet(table, entries, scheme)
    editor = _Editor(table, scheme, rule)
    for row in rows:
        editor.take(row)
    kept = dict.fromkeys(row.entry for row in rows)
    generation = max((row.base.generation for row in rows if row.is_stamped), default=0)
    for entry in entries:
        # Deleting a row forgets a student, but an older sheet may never have had them.
        is_newer = all(version.generation > generation for version in entry.versions)
        if entry.by_hand or is_newer:
            kept.setdefault(entry)
    for row in rows:
        name = row.cells["student"]
        if row.entry.doubt and not same(name, row.base.cells["student"]):
            _settle(table, row.entry, name, kept)
    return list(kept), columns


class _Editor:
    """Compares each cell with what its own version of the row held."""

    def __init__(self, table: Path, scheme: Scheme, rule: LateRule) -> None:
        self.table = table
        self.scheme = scheme
        self.rule = rule
        self.questions = {q.name: q.points for q in scheme.questions}
        self.coded = [q.name for q in scheme.questions if not q.by_hand]
        self.most = self.questions | {"score": sum(self.questions.values())}

    def take(self, row: SheetRow) -> None:
        entry = row.entry
        base = row.base
        if row.cells.get("status") == "" and base is entry.versions[-1]:
            self._confirm(row)
        penalty = row.cells.get(PENALTY)
        if penalty and not same(penalty, base.cells.get(PENALTY, "")):
            entry.remarks.append(
                f"{PENALTY} is worked out: type an extension or a score"
            )
        # The score goes last, since it is based on the others.
        for column in sorted(row.cells, key=lambda column: column == "score"):
            if column in COMPUTED:
                continue
            cell = row.cells[column]
            is_as_written = same(cell, base.cells.get(column, ""))
            if column in base.taken and same(cell, base.taken[column]):
                continue
            if not is_as_written:
                self._edit(row, column, cell)
            elif column in base.taken or not row.is_stamped:
                self._query(row, column)

    def _confirm(self, row: SheetRow) -> None:
        """An emptied status says that the row's marks are right as they stand."""
        entry = row.entry
        entry.disputed.clear()
        entry.timed.clear()
        entry.seen_by_hand = entry.seen_by_hand and entry.work
        for column in entry.based_on.keys() - {"score"}:
            entry.based_on[column] = {column: row.base.tested.get(column, "")}

    def _query(self, row: SheetRow, column: str) -> None:
        """A cell may have been typed back, or be from a copy that was never edited."""
        entry = row.entry
        cell = row.cells[column]
        is_edited = column in entry.by_hand or row.base.taken.get(column) == ""
        if not is_edited or same(cell, entry.versions[-1].cells.get(column, "")):
            return
        if cell:
            entry.disputed[column] = cell
        elif column in self.most:
            entry.remarks.append(f"{column} kept, though empty in an older sheet")

    def _edit(self, row: SheetRow, column: str, cell: str) -> None:
        entry = row.entry
        base = row.base
        if cell and column in self.most:
            cell = self._mark(entry, column, cell)
        standing = entry.by_hand.get(column, cell)
        entry.enter(column, "" if column == "score" else cell, self.scheme, base.tested)
        if standing != cell and base is not entry.versions[-1]:
            if standing == base.taken.get(column):  # typed over, in a sheet left open
                entry.remarks.append(
                    f"{column} was {standing} before this sheet was saved again"
                )
            elif standing != base.cells.get(column):
                entry.disputed[column] = standing
        base.taken[column] = cell
        if cell and column == "score":
            self._override(row, cell)

    def _override(self, row: SheetRow, score: str) -> None:
        """The score that the marks and any late penalty give overrides nothing."""
        entry = row.entry
        marks = self._marks_shown(row)
        total = sum(float(mark or 0) for mark in marks.values())
        most = sum(self.questions[name] for name, mark in marks.items() if mark)
        late = judge(entry, self.rule, most)
        is_worked_out = all(marks[name] for name in self.coded) and not late.query
        if is_worked_out and same(score, figure(max(total - late.points, 0))):
            return
        entry.enter("score", score, self.scheme, {})
        entry.based_on["score"] = marks | {"max_score": row.base.cells["max_score"]}

    def _marks_shown(self, row: SheetRow) -> dict[str, str]:
        """Each question's mark in the row as it was typed. An emptied one is the tests'."""
        cells = row.base.cells | row.base.taken
        tested = row.base.tested
        return {
            name: cells.get(name) or tested.get(name, "") for name in self.questions
        }

    def _mark(self, entry: Entry, column: str, cell: str) -> str:
        mark = number(cell)
        if mark is None or not 0 <= mark <= self.most[column]:
            raise GradingError(
                f"In {self.table}, {entry.student}'s {column} is {cell!r}, but must "
                f"be a number from 0 to {self.most[column]:g}. Nothing was changed."
            )
        return figure(mark)


def _settle(table: Path, unsure: Entry, name: str, kept: dict[Entry, None]) -> None:
    """Give a file to the student or group that was typed over its name."""
    if name.casefold() == "nobody":
        unsure.disowned = True
        return
    known = {entry.person: entry for entry in kept if not entry.doubt}
    people = [person for person in known if person.name == name]
    people = people or list(Names(list(known)).exactly(name))
    if len(people) != 1:
        people = [
            p for p in known if joined(p.details.get("group", "")) == joined(name)
        ]
    if not people or not joined(name):
        raise GradingError(
            f"In {table}, {name!r} is typed over {unsure.student}, but is not one student "
            "or group. Nothing was changed: copy the owner's name from their own row."
        )
    for person in people:
        known[person].absorb(unsure)
    del kept[unsure]
