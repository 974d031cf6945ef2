"""A marks folder that stays open, while spreadsheets and `unrolled grade` use it too."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unrolled.grading import GradingError
from unrolled.grading.gradebook.locks import file_state, record_lock
from unrolled.grading.gradebook.publishing import publish, withdraw
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.reports import remove_feedback

QUIET = 1.0  # seconds without an entry, after which the uploads are written again
SETTLING = 0.3  # seconds for which a sheet must be unchanged before it is read
SHEET_BEHIND = (
    "grades.csv is open in another program. Your entries are saved, and will be in it "
    "once you close it."
)


class Folder:
    """The gradebook in memory, read again whenever someone else has written it."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._mutex = threading.Lock()
        self._book: Gradebook | None = None
        self._notices: list[str] = []
        self._changed_at: float | None = None  # None once the uploads are up to date
        self._is_sheet_behind = False
        self._fault = ""

    @property
    def warning(self) -> str:
        """What is wrong with the folder, though entries are still saved."""
        return SHEET_BEHIND if self._is_sheet_behind else self._fault

    @contextmanager
    def reading(self) -> Iterator[Gradebook]:
        """The gradebook as it stands, which nobody else can change meanwhile."""
        with self._mutex, record_lock(self.out):
            if not self._book or not self._book.is_current():
                self._book = None
                self._wait_for_sheet()
                book = Gradebook(self.out)
                self.save(book)
            assert self._book
            yield self._book

    def save(self, book: Gradebook) -> None:
        """Write the record and the sheet, while `reading`. The rest follows soon."""
        self._book = None  # if writing fails, then what is in memory was never saved
        self._changed_at = time.monotonic()
        withdraw(self.out)
        before = {entry: len(entry.versions) for entry in book.entries}
        self._is_sheet_behind = not book.save()
        changed = [r for r in book.rows if len(r.entry.versions) > before[r.entry]]
        remove_feedback(book, changed)
        self._book = book

    def publish(self) -> list[str]:
        """Bring every file up to date. Returns what to tell the lecturer."""
        with self.reading() as book:
            if self._is_sheet_behind:
                self._is_sheet_behind = not book.save()
            if self._changed_at is not None:
                self._notices = publish(book)
                self._changed_at = None
                self._fault = ""
            return self._notices

    def keep_up(self, stopped: threading.Event) -> None:
        """Publish after each burst of entries, and whenever the sheet is saved."""
        while not stopped.wait(QUIET / 2):
            if time.monotonic() - (self._changed_at or 0) < QUIET:
                continue
            try:
                self.publish()
            except (GradingError, OSError) as error:
                self._fault = f"The uploads and the feedback cannot be written. {error}"
            if self.warning:
                stopped.wait(2 * QUIET)  # each try is slow in a large class

    def _wait_for_sheet(self) -> None:
        """A sheet that is half written would seem to have lost its last rows."""
        table = self.out / "grades.csv"
        state = None
        while state != (state := file_state(table)):
            if state and abs(time.time() - table.stat().st_mtime) < SETTLING:
                time.sleep(SETTLING)
