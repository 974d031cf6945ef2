"""Reading grades.csv: whose each row is, and which version of it was edited."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from unrolled.grading import GradingError
from unrolled.grading.gradebook.columns import COMPUTED, STAMP
from unrolled.grading.gradebook.entries import Entry, Version
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.spreadsheet import plain_heading, read_table, same


class SheetRow(NamedTuple):
    """A row as it was found, with the version that it began as."""

    cells: dict[str, str]
    entry: Entry
    base: Version
    is_stamped: bool  # or else ``base`` is only the version that it is most like


def read_sheet(
    table: Path, entries: list[Entry], scheme: Scheme
) -> tuple[list[SheetRow], list[str]]:
    """The rows and the columns. A row that a group shared is given for each member."""
    header, lines = read_table(table, None, {"student", "max score"})
    header = _as_written(header, entries, scheme)
    columns = [column for column in header if column]
    if len(set(columns)) < len(columns) or "student" not in columns:
        raise GradingError(f"{table} needs `student`, and no heading twice.")
    by_stamp = defaultdict(list)
    for entry in entries:
        for version in entry.versions:
            by_stamp[version.stamp].append((entry, version))
    rows = []
    for line in lines:
        # A line that was cut short has not had its last cells emptied.
        named = list(zip(header, line, strict=False))
        if any(cell for column, cell in named if not column):
            raise GradingError(f"Give every column in use in {table} a heading.")
        cells = {"student": ""} | {column: cell for column, cell in named if column}
        stamp = cells.get(STAMP, "").lower()
        if stamp in by_stamp:
            rows += [SheetRow(cells, *origin, True) for origin in by_stamp[stamp]]
            continue
        entry = _owner(table, cells, entries)
        if stamp:
            raise GradingError(
                f"In {table}, {entry.student}'s {STAMP} is not from this folder's record. "
                "Nothing was changed: if the row's marks are right, empty that cell."
            )
        rows.append(SheetRow(cells, entry, _likeliest(cells, entry, scheme), False))
    _require_one_each(table, rows, entries)
    return rows, columns


def _as_written(header: list[str], entries: list[Entry], scheme: Scheme) -> list[str]:
    """The headings, with our own spelling of any whose case or width was changed."""
    ours = scheme.own_columns() | {question.name for question in scheme.questions}
    ours.update(column for entry in entries for column in entry.by_hand)
    absent = {plain_heading(column): column for column in ours - set(header)}
    return [h if h in ours else absent.get(plain_heading(h), h) for h in header]


def _owner(table: Path, cells: dict[str, str], entries: list[Entry]) -> Entry:
    """Whose row this is, when it has no stamp to say."""
    unsure = [entry for entry in entries if entry.doubt]
    for among, columns, alike in [
        (entries, ["student", "file"], str.__eq__),
        (unsure, ["file"], str.__eq__),  # its owner's name may be typed over it
        (entries, ["student"], str.__eq__),
        (entries, ["student"], same),  # a spreadsheet turns the name 007 into 7
        (entries, ["file"], same),
    ]:
        if not all(cells.get(column) for column in columns):
            continue
        owners = {
            entry
            for entry in among
            for version in entry.versions
            if all(alike(cells[column], version.cells[column]) for column in columns)
        }
        if len(owners) == 1:
            return owners.pop()
    raise GradingError(
        f"{table} has a row for {cells['student']!r}, whom no run put there. Was "
        "a name changed, or garbled by saving as plain CSV and not 'CSV UTF-8'? "
        "Nothing was changed: mend or delete that row."
    )


def _likeliest(cells: dict[str, str], entry: Entry, scheme: Scheme) -> Version:
    """The newest version, unless the cells that a run works out fit an older one better."""
    coded = {question.name for question in scheme.questions if not question.by_hand}
    figures = (coded - entry.by_hand.keys()) | {"score"}

    def differences(version: Version) -> tuple[int, int]:
        changed = {c for c in cells if not same(cells[c], version.cells.get(c, ""))}
        return len(changed & set(COMPUTED)), len(changed & figures)

    return min(reversed(entry.versions), key=differences)


def _require_one_each(table: Path, rows: list[SheetRow], entries: list[Entry]) -> None:
    names = {entry.student for entry in entries}
    owners = defaultdict(set)
    for row in rows:
        owners[row.base.stamp].add(row.entry.student)
    seen = set()
    for row in rows:
        name = row.cells["student"]
        written = row.base.cells["student"]
        if (row.entry, written) in seen:
            raise GradingError(f"{table} has two rows for {written}.")
        seen.add((row.entry, written))
        is_another = name in names and name not in {written, *owners[row.base.stamp]}
        if is_another and not row.entry.doubt:
            raise GradingError(
                f"In {table}, the row for {name} has the {STAMP} of {written}. Were only "
                "some columns sorted or copied? Nothing was changed: undo that."
            )
