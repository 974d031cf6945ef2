"""The class list: Canvas's or Moodle's export, or a table of names."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from unrolled.grading import GradingError
from unrolled.grading.gradebook.spreadsheet import number, plain_heading, read_table
from unrolled.grading.submissions import worksheet
from unrolled.grading.submissions.worksheet import Layout

HEADINGS = {
    "name": "student|name|full name|student name|姓名|全名|学生|學生|"
    "vollständiger name|nom complet|nom|nombre completo|nombre",
    "first": "first name|firstname|given name|名|vorname|prénom",
    "last": "last name|lastname|surname|family name|姓|nachname|nom de famille|"
    "apellidos|apellido(s)",
    "id": "id|canvas user id",  # Canvas's own number, when the table is Canvas's
    "number": "sis user id|id number|student id|student number|学号|學號|"
    "id-nummer|matrikelnummer|numéro d'identification|número de id",
    "login": "sis login id|login id|username|login|anmeldename",
    "email": "email address|email|e-mail|邮箱|email地址|電子郵件|"
    "e-mail-adresse|adresse de courriel|dirección de correo",
    "section": "section|sections",
    "group": "group|group name",
}
FIELD_OF = {
    heading: field for field, names in HEADINGS.items() for heading in names.split("|")
} | {
    heading: field for heading, field in worksheet.FIELD_OF.items() if field == "group"
}
# The headings by which the row of headings is found.
TELLING = {
    heading
    for heading, field in [*FIELD_OF.items(), *worksheet.FIELD_OF.items()]
    if field
    in ("name", "first", "last", "id", "participant", "number", "login", "email")
}
IDENTIFIERS = ("id", "participant", "number", "login", "email")
NOT_STUDENTS = {"points possible", "student, test", "test student"}  # Canvas adds them


@dataclass(frozen=True)
class Person:
    """One student on the roster."""

    name: str  # unlike any other in the class
    details: dict[str, str]  # by the fields of HEADINGS, and of Moodle's worksheet

    def __hash__(self) -> int:
        return hash(self.name)


class Roster(NamedTuple):
    """The students, and the layout of the table if it is Moodle's worksheet."""

    people: list[Person]
    layout: Layout | None
    maxima: dict[
        str, float
    ]  # by the title of each of Canvas's assignments; Moodle's has ""


def identifier(details: dict[str, str]) -> str:
    """What best tells a student from a namesake, or nothing."""
    return next((details[field] for field in IDENTIFIERS if field in details), "")


def read_roster(path: Path, encoding: str) -> Roster:
    """Raises `GradingError` unless every student can be told from every other."""
    header, rows = read_table(path, encoding, TELLING)
    rows = [row + [""] * (len(header) - len(row)) for row in rows if row != header]
    fields, layout = worksheet.read_layout(path, header, rows, _fields(header))
    if repeated := [f for f, count in Counter(fields).items() if f and count > 1]:
        both = [
            h for h, field in zip(header, fields, strict=True) if field == repeated[0]
        ]
        raise GradingError(f"{path} has the columns {' and '.join(both)}: keep one.")
    surname_first = header[:2] == ["LastName", "FirstName"]  # as Canvas sorts a name
    listed = [_details(fields, row, surname_first) for row in rows]
    listed = [d for d in listed if d["name"] and d["name"].lower() not in NOT_STUDENTS]
    _require_distinct(path, listed)
    count = Counter(details["name"] for details in listed)
    people = []
    for details in listed:
        name = details["name"]
        unique = name if count[name] == 1 else f"{name} ({identifier(details)})"
        people.append(Person(unique, details))
    return Roster(people, layout, _maxima(header, fields, rows))


def _maxima(
    header: list[str], fields: list[str | None], rows: list[list[str]]
) -> dict[str, float]:
    cells = []
    for row in rows:
        if "maximum" in fields:
            cells.append(("", row[fields.index("maximum")]))
        if row[0].lower() == "points possible":
            titles = (re.fullmatch(r"(.+) \(\d+\)", heading) for heading in header)
            cells += [(t[1], cell) for t, cell in zip(titles, row, strict=True) if t]
    numbers = ((title, number(cell)) for title, cell in cells)
    return {title: most for title, most in numbers if most is not None}


def _fields(header: list[str]) -> list[str | None]:
    headings = [plain_heading(heading) for heading in header]
    fields = [FIELD_OF.get(heading) for heading in headings]
    if {"student", "name"} <= set(headings):  # then `student` is the file's name
        fields[headings.index("student")] = "login"
    if {"canvas user id", "user id"} <= set(headings):  # Canvas's list of groups
        fields[headings.index("user id")] = "number"
    return fields


def _details(
    fields: list[str | None], row: list[str], surname_first: bool
) -> dict[str, str]:
    details = {
        field: unicodedata.normalize("NFC", " ".join(cell.split()))
        for field, cell in zip(fields, row, strict=True)
        if field and cell and field not in ("grade", "maximum")
    }
    for field in details.keys() & set(IDENTIFIERS):  # saved as a decimal number
        details[field] = re.sub(r"^(\d+)[.,]00?$", r"\1", details[field])
    if "comment" in details:  # it may be written back, so it stays as it was
        details["comment"] = row[fields.index("comment")]
    if worksheet.late_part(details.get("status", "")):
        details["late"] = "yes"
    first = details.pop("first", "")
    last = details.pop("last", "")
    name = details.get("name", "")
    if not name or (bool(first) != bool(last) and (first or last) not in name):
        # Beside only one half of a name, as in "Name, Vorname", `name` is the other.
        first, last = first or name, last or name
        name = f"{last}, {first}" if surname_first else f"{first} {last}"
    return details | {"name": name.strip(", ") or identifier(details)}


def _require_distinct(path: Path, people: list[dict[str, str]]) -> None:
    if not people:
        raise GradingError(f"{path} lists no students.")
    seen = set()
    for details in people:
        identifiers = [(f, details[f]) for f in IDENTIFIERS if f in details]
        for field, value in identifiers or [("name", details["name"])]:
            if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.I):
                raise GradingError(
                    f"In {path} a spreadsheet has rounded an ID to {value}. Export the "
                    "roster again, and keep that column as text."
                )
            if (field, value) in seen:
                raise GradingError(f"{path} lists {value} twice.")
            seen.add((field, value))
