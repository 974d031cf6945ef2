"""grades.csv as a spreadsheet holds it: open, and perhaps out of date."""

import csv

import pytest


class OpenSheet:
    def __init__(self, course):
        self.course = course
        self.rows = {row["student"]: row for row in course.table("grades.csv")}

    def type(self, name, /, **cells):
        self.rows[name] |= cells
        return self

    def save(self, without=()):
        rows = list(self.rows.values())
        columns = [
            c for c in dict.fromkeys(c for row in rows for c in row) if c not in without
        ]
        with (self.course.out / "grades.csv").open(
            "w", encoding="utf-8", newline=""
        ) as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)

    def grade(self, *options, without=(), source=None):
        """Save over whatever is there, run the command, and stay open."""
        self.save(without)
        return self.course.grade(*options, source=source)


@pytest.fixture
def open_sheet(course):
    return lambda: OpenSheet(course)


@pytest.fixture
def exported(course):
    """Each student's mark in canvas.csv, which moodle.csv must agree with."""

    def exported():
        marks = {row["Student"]: row["quiz"] for row in course.table("canvas.csv")[1:]}
        assert marks == {r["Full name"]: r["Grade"] for r in course.table("moodle.csv")}
        return marks

    return exported


@pytest.fixture
def roster(course):
    """Writes lines as a roster, and gives the options that name it."""

    def roster(*lines):
        path = course.master.parent / "roster.csv"
        path.write_text("\n".join(lines), "utf-8")
        return "--roster", path

    return roster
