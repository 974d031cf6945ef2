"""grades.csv, and the record that tells a lecturer's edits from our own figures."""

import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from unrolled.grading import GradingError
from unrolled.grading.gradebook.columns import LEADING, STAMP
from unrolled.grading.gradebook.entries import Entry, Version
from unrolled.grading.gradebook.format_1 import migrate
from unrolled.grading.gradebook.hand_edits import take_edits
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.lateness import stated_time
from unrolled.grading.gradebook.locks import file_state
from unrolled.grading.gradebook.rows import Row, make_rows
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.spreadsheet import as_text, figure, write_table
from unrolled.grading.marking.runner import Result
from unrolled.grading.marking.store import Results
from unrolled.grading.submissions.roster import Person
from unrolled.grading.submissions.worksheet import ENGLISH, Layout
from unrolled.user_files import replace_file

FORMAT = 2
# With no digit, no spreadsheet takes a stamp for a number or a date, or counts on from it.
AS_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqstvw")
WAY_ON = "Nothing was changed: choose another --out."


class Gradebook:
    """The entries of earlier runs, with whatever has been typed into them since.

    Without a ``scheme``, it is the one that the last run stored.
    """

    scheme: Scheme

    def __init__(self, out: Path, scheme: Scheme | None = None) -> None:
        self.out = out
        self.table = out / "grades.csv"
        self.record = out / ".marking" / "record.json"
        self.results = Results(out)
        self.entries: list[Entry] = []
        self.rows: list[Row] = []  # as last saved
        self.rule = LateRule()
        self.layout = ENGLISH  # of the last Moodle worksheet that was given
        self.maxima: dict[str, float] = {}  # on the platform, by the last roster
        self.generation = 0
        self.columns: list[str] = []  # as found, with any that the lecturer added
        self._seen = {path: file_state(path) for path in (self.record, self.table)}
        self._brief = cache(self._without_writing)
        if self.record.exists():
            self._load(scheme)
        elif self.table.exists():
            raise GradingError(f"{self.table} has no {self.record}. {WAY_ON}")
        elif scheme:
            self.scheme = scheme
        else:
            raise GradingError(f"{out} has no marks yet: let `unrolled grade` finish.")
        for entry in self.entries:
            entry.remarks.clear()
        if self.table.exists():
            self.entries, self.columns = take_edits(
                self.table, self.entries, self.scheme, self.rule
            )

    def roster(self) -> list[Person]:
        """The students whom the rosters of earlier runs listed."""
        return [entry.person for entry in self.entries if not entry.sender]

    def is_current(self) -> bool:
        """Whether nobody else has written the record or the sheet since they were read."""
        return all(file_state(path) == seen for path, seen in self._seen.items())

    def save(self) -> bool:
        """Work out the rows, and write the record and the sheet.

        False if the sheet is locked, or was saved meanwhile. It is then left as it is,
        which loses nothing, since its stamps say what it was written from.
        """
        for entry in self.entries:
            if entry.work and (time := stated_time(entry)):
                entry.timed.setdefault(time, entry.work)
        self.rows = make_rows(self.scheme, self.rule, self.entries, self._brief)
        if self.record.exists() and any(not entry.versions for entry in self.entries):
            self.generation += 1
        lines = [self._stamped(row) for row in self.rows]
        record = {
            "format": FORMAT,
            "assignment": self.scheme.name,
            "scheme": self.scheme.to_json(),
            "late": self.rule._asdict(),
            "generation": self.generation,
            "moodle": self.layout._asdict(),
            "maxima": self.maxima,
            "entries": self.entries,
        }
        # The record first, since it can recognise the table whether or not that follows.
        replace_file(self.record, json.dumps(record, default=vars).encode())
        self._seen[self.record] = file_state(self.record)
        columns = list(
            dict.fromkeys(c for row in [LEADING, *lines, self.columns] for c in row)
        )
        cells = [
            [as_text(line.get(column, "")) for column in columns] for line in lines
        ]
        if not self.is_current():
            return False
        try:
            write_table(self.table, [list(map(as_text, columns)), *cells])
        except PermissionError:
            return False
        self._seen[self.table] = file_state(self.table)
        return True

    def _without_writing(self, key: str) -> Result | None:
        result = self.results.load(key)
        return result and replace(result, written={}, elsewhere=[])

    def _stamped(self, row: Row) -> dict[str, str]:
        """The cells, with the stamp of the last version, or a new one if they differ."""
        versions = row.entry.versions
        last_stamp = versions[-1].stamp if versions else ""
        tested = {name: figure(mark) for name, mark in row.result.marks.items()}
        version = Version(last_stamp, self.generation, row.cells(), tested)
        if version not in versions[-1:]:
            digest = hashlib.sha256(json.dumps(vars(version)).encode()).hexdigest()
            version.stamp = "r-" + digest[:10].translate(AS_LETTERS)
            versions.append(version)
        return version.cells | {STAMP: version.stamp}

    def _load(self, scheme: Scheme | None) -> None:
        try:
            record = json.loads(self.record.read_bytes())
            if record["format"] not in (1, FORMAT):
                raise GradingError(f"{self.record} needs a newer release of Unrolled.")
            if not scheme and "scheme" not in record:
                raise GradingError(
                    f"An earlier release wrote {self.out}. Run `unrolled grade` into it "
                    "once more, which keeps every mark."
                )
            self.scheme = scheme or Scheme.from_json(record["scheme"])
            if record["assignment"] != self.scheme.name:
                raise GradingError(
                    f"{self.table} holds the marks for {record['assignment']}. {WAY_ON}"
                )
            if record["format"] == 1:
                self.entries = [
                    migrate(e, self.scheme, self.results) for e in record["entries"]
                ]
                return
            self.entries = [Entry.from_json(entry) for entry in record["entries"]]
            self.layout = Layout(**record["moodle"])
            self.generation = record["generation"]
            self.rule = LateRule(**record.get("late", {}))
            self.maxima = record.get("maxima", {})
        except (ValueError, LookupError, TypeError):
            raise GradingError(f"{self.record} is damaged. {WAY_ON}") from None
