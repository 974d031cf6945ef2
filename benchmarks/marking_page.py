"""The server's time for each step of `unrolled mark`: python -m benchmarks.marking_page

The class is made up, and no notebook is run. Both derivations of chapter 6 have been
marked and commented on for everyone, so the record is as large as it gets.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from werkzeug.test import Client

from benchmarks.timing import describe_machine
from unrolled.authoring.course import find_master
from unrolled.grading.assignment.master import read_master
from unrolled.grading.desk.app import make_app
from unrolled.grading.desk.folder import Folder
from unrolled.grading.desk.guard import guarded
from unrolled.grading.desk.papers import papers_of
from unrolled.grading.desk.views import Desk
from unrolled.grading.gradebook.columns import feedback_on
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.marking.papers import Papers
from unrolled.grading.marking.runner import Result

COMMENT = "The bound $|c_t| < 1/(1 - F)$ needs its base case."
REPEATS = 7


def write_class(out: Path, scheme: Scheme, size: int) -> None:
    """A marked class from Moodle, each of whom wrote the model answers."""
    book = Gradebook(out, scheme)
    book.rule = LateRule("2027-03-01 17:00 Europe/London", "10%/day")
    derivations = [question for question in scheme.questions if question.by_hand]
    for k in range(size):
        marks = {q.name: q.points for q in scheme.questions if not q.by_hand}
        written = {q.name: {"text": f"{k}. {q.rubric}"} for q in derivations}
        book.results.store(str(k), Result(marks, written=written))
        details = {
            "participant": f"Participant {k}",
            "status": "Submitted for grading",
            "submitted": "Monday, 1 March 2027, 4:12 PM",
        }
        files = [f"S{k}_{k}_assignsubmission_file/a.ipynb"]
        book.entries.append(Entry(f"S{k}", details, files, key=str(k), work=str(k)))
    book.save()
    for question in derivations:
        for column, cell in [
            (question.name, "2"),
            (feedback_on(question.name), COMMENT),
        ]:
            for entry in book.entries:
                entry.enter(column, cell, scheme, {})
            book.save()


def milliseconds(step: Callable[..., object], *arguments: object) -> float:
    """The processor's time for one call."""
    start = time.process_time()
    step(*arguments)
    return 1000 * (time.process_time() - start)


def measure(out: Path) -> list[float]:
    """The time to start, and the medians to open an answer, save a mark and publish."""
    folder = Folder(out)
    starting = milliseconds(folder.publish)
    client = Client(guarded(make_app(Desk(folder, False)), "t"))
    with folder.reading() as book:
        papers = papers_of(book.rows)[:REPEATS]

    def request(method: str, path: str, form: dict[str, str]) -> None:
        origin = {"Origin": "http://localhost"}
        if (
            client.open(path, method=method, data=form, headers=origin).status_code
            != 200
        ):
            raise RuntimeError(f"{path} failed")

    rounds = []
    for paper in papers:
        form = {"paper": paper.id, "work": paper.work, "column": "d1", "was": "2"}
        rounds.append(
            [
                milliseconds(request, "GET", f"/t/answer/d1/{paper.id}", {}),
                milliseconds(request, "POST", "/t/save", form | {"typed": "3"}),
                milliseconds(folder.publish),
            ]
        )
    return [starting, *map(statistics.median, zip(*rounds, strict=True))]


def main() -> None:
    """Print a table, in milliseconds."""
    print(describe_machine())
    print("| Students | Start | Open an answer | Save an entry | Write the uploads |")
    scheme = Papers(read_master(find_master("06_lstm"))).scheme
    for size in (120, 1000):
        with tempfile.TemporaryDirectory() as name:
            write_class(Path(name), scheme, size)
            print(f"| {size} |", *(f"{ms:.0f} |" for ms in measure(Path(name))))


if __name__ == "__main__":
    main()
