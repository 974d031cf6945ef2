"""A class's answers to chapter 6, stored as marking stores them, with nothing run."""

import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from unrolled.grading.assignment.handout import exercise_notebook
from unrolled.grading.assignment.master import read_master
from unrolled.grading.copies.pieces import Sources
from unrolled.grading.copies.report import HandIn, write_copies
from unrolled.grading.copies.section import summary_section
from unrolled.grading.marking.runner import Result
from unrolled.grading.marking.store import Results
from unrolled.grading.submissions.notebook import read_submission

ROOT = Path(__file__).parents[3]


class Classroom:
    def __init__(self, out, master, handout):
        self.out, self.master, self.handout = out, master, handout
        self.sources = Sources.of(master)
        self.hand_ins = []

    def notebook(self, *functions, written=None):
        """The handout, with each function in its own place and `written` under d1."""
        notebook = json.loads(self.handout)
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            for code in functions:
                if source.startswith(code.partition("(")[0] + "("):
                    cell["source"] = code
            if written and source.startswith("_Type your answer"):
                cell["source"], written = written, None
        return notebook

    def hand_in(self, student, notebook, **details):
        work = read_submission(json.dumps(notebook).encode(), self.master.assignment)
        elsewhere = [passage._asdict() for passage in work.elsewhere]
        self.store(
            student, Result(written=work.written, elsewhere=elsewhere), **details
        )

    def add(self, student, *cells, **details):
        """Quicker, for a large class: these cells of code, and nothing else."""
        elsewhere = [{"text": cell, "kind": "answer"} for cell in cells]
        self.store(student, Result(elsewhere=elsewhere), **details)

    def store(self, student, result, **details):
        key = str(len(self.hand_ins))
        Results(self.out).store(key, result)
        usual = HandIn(student, key, [f"{student}.ipynb"], self.sources)
        self.hand_ins.append(usual._replace(**details))

    def summary(self, chapters=()):
        write_copies(self.out, "06_lstm", self.hand_ins, chapters)
        return BeautifulSoup(summary_section(self.out), "html.parser")

    def rows(self, chapters=()):
        """Whose, like what, how much and where, for each row of the summary."""
        return [
            tuple(cell.get_text().strip() for cell in row.select("td")[:4])
            for row in self.summary(chapters).select("tr:has(td)")
        ]

    def listed(self, chapters=()):
        return [row[:2] for row in self.rows(chapters)]

    def first_page(self):
        path = self.out / self.summary().a["href"]
        return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.fixture(scope="session")
def lstm_master():
    master = read_master(ROOT / "solutions/06_lstm.ipynb")
    return master, nbformat.writes(exercise_notebook(master))


@pytest.fixture
def room(tmp_path, lstm_master):
    return Classroom(tmp_path, *lstm_master)
