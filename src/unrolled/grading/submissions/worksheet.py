"""Moodle's grading worksheet, whose headings are in the teacher's language.

Moodle's importer finds the identifier, the grade and the grade's date by their exact
headings, and a student by cutting its word for "Participant" off the identifier. So all
of those are kept as they were found.
"""

import re
from pathlib import Path
from typing import NamedTuple

from unrolled.grading import GradingError
from unrolled.grading.gradebook.spreadsheet import plain_heading

FIELDS = ("participant", "grade", "maximum", "modified", "status", "group")
# From the language packs: the headings of FIELDS, and the decimal sign. Spanish has a
# comma and Mexican Spanish a point, under the same headings.
LANGUAGES = {
    "en": ("Identifier|Grade|Maximum Grade|Last modified (grade)|Status|Group", "."),
    "de": ("ID|Bewertung|Bestwertung|Zuletzt geändert (Bewertung)|Status|Gruppe", ","),
    "fr": (
        "Identifiant|Note|Note maximale|Dernière modification (note)|Statut|Groupe",
        ",",
    ),
    "es": (
        "Identificador|Calificación|Calificación máxima|"
        "Última modificación (calificación)|Estado|Grupo",
        ".",
    ),
    "zh_cn": ("标识符|成绩|最高分|上次修改（评分）|状态|小组", "."),
    "zh_cn, older": ("识别码|成绩|最高成绩|最后修改（教师）|状态|群组", "."),
    "zh_tw": ("識別碼|成績|最高成績|最後修改的(得分)|狀態|群組", "."),
}
HEADINGS = {
    language: dict(zip(FIELDS, headings.split("|"), strict=True))
    for language, (headings, _) in LANGUAGES.items()
}
FIELD_OF = {
    plain_heading(heading): field
    for headings in HEADINGS.values()
    for field, heading in headings.items()
}
FIELD_OF |= {"estatus": "status", "last modified (submission)": "submitted"}
COMMENTS = (
    "Feedback comments|Feedback als Kommentar|Feedback par commentaires|"
    "Comentarios de retroalimentación|评语反馈"
)
FIELD_OF |= dict.fromkeys(map(plain_heading, COMMENTS.split("|")), "comment")
PARTICIPANT = re.compile(r"(Participante?|Teilnehmer\D*?|参与[者人]|參與者) ?(\d*)")


class Layout(NamedTuple):
    """How to write marks for Moodle to import."""

    headings: dict[str, str]  # by field, in the order of the columns
    decimal_sign: str


ENGLISH = Layout(
    {
        "participant": "Identifier",
        "name": "Full name",
        "email": "Email address",
        "number": "ID number",
        "login": "Username",
        "grade": "Grade",
        "maximum": "Maximum Grade",
        "modified": "Last modified (grade)",
        "comment": "Feedback comments",
    },
    ".",
)


def read_layout(
    path: Path, header: list[str], rows: list[list[str]], known: list[str | None]
) -> tuple[list[str | None], Layout | None]:
    """Each column's field and the layout, or ``known`` and None for any other table.

    ``known`` has the fields of the headings that any roster may use.
    """
    columns = list(zip(*rows, strict=True))
    starts = [
        index
        for index, cells in enumerate(columns)
        if known[index] in (None, "id") and any(map(_is_participant, cells))
    ]
    if not starts:
        if _is_in_another_language(columns, known):
            raise _not_understood(path)
        return known, None
    start = starts[0]
    if others := [
        cell for cell in columns[start] if cell and not _is_participant(cell)
    ]:
        raise GradingError(
            f"In {path}, {others[0][:50]!r} is not one of Moodle's identifiers. Nothing "
            "was changed: mend or delete that row."
        )
    fields = [
        FIELD_OF.get(plain_heading(heading), field)
        for heading, field in zip(header, known, strict=True)
    ]
    _add_by_position(fields, start, header, columns)
    found = {
        field: heading for field, heading in zip(fields, header, strict=True) if field
    }
    language = _language(path, found)
    usual = ENGLISH.headings if language == "en" else HEADINGS[language]
    # Without a column for comments, the assignment has them turned off.
    headings = {field: usual[field] for field in usual.keys() - {"comment"}} | found
    written = {
        field: headings[field] for field in ENGLISH.headings if field in headings
    }
    figures = [
        cell
        for field, cells in zip(fields, columns, strict=True)
        if field in ("grade", "maximum")
        for cell in cells
    ]
    signs = re.findall(r"\d([.,])\d+$", "\n".join(figures), re.M)
    return fields, Layout(written, signs[0] if signs else LANGUAGES[language][1])


def late_part(status: str) -> str:
    """A status's second part if that is a span of time, which is how Moodle says late.

    The other parts with a figure, an extension and being overdue, also have a colon.
    """
    parts = re.split(" [-–] ", status)
    is_late = len(parts) > 1 and re.fullmatch(r"[^:：]*\d[^:：]*", parts[1])
    return parts[1] if is_late else ""


def has_extension(status: str) -> bool:
    """Whether a status has a year, as only the date of an extension does."""
    return bool(re.search(r"\d{4}", status))


def _is_participant(cell: str) -> bool:
    match = PARTICIPANT.fullmatch(" ".join(cell.split()))
    return bool(match and match[2])


def _is_in_another_language(
    columns: list[tuple[str, ...]], known: list[str | None]
) -> bool:
    """One word and a number lead every row, and the names have an unknown heading."""
    if (
        len(columns) < 4
        or known[0] not in (None, "id")
        or {"name", "last"} & set(known)
    ):
        return False
    matches = [
        re.fullmatch(r"(\D{6,}|[^ -~]{2,} ?)[1-9]\d*", cell) for cell in columns[0]
    ]
    return all(matches) and len({match[1] for match in matches if match}) == 1


def _add_by_position(
    fields: list[str | None],
    start: int,
    header: list[str],
    columns: list[tuple[str, ...]],
) -> None:
    """Moodle fixes the columns' order, while each site may reword their headings."""

    def add(field: str, index: int) -> None:
        if field not in fields and index < len(fields) and fields[index] is None:
            fields[index] = field

    fields[start] = "participant"
    add("name", start + 1)
    if "maximum" in fields:
        add("grade", fields.index("maximum") - 1)
    dates = [k for k, heading in enumerate(header) if heading.endswith((")", "）"))]
    if len(dates) == 2:  # the submission's, then the grade's
        add("submitted", dates[0])
        add("modified", dates[1])
    if "modified" in fields:
        add("comment", fields.index("modified") + 1)
    for index, cells in enumerate(columns):
        if all(re.fullmatch(r"\S+@\S+", cell) for cell in cells):
            add("email", index)


def _language(path: Path, found: dict[str, str]) -> str:
    for language, headings in HEADINGS.items():
        is_its = plain_heading(headings["participant"]) == plain_heading(
            found["participant"]
        )
        if is_its and ("grade" in found or language == "en"):
            return language
    raise _not_understood(path)


def _not_understood(path: Path) -> GradingError:
    return GradingError(
        f"{path} looks like Moodle's grading worksheet, but its identifiers or grades have "
        "an unknown heading. Nothing was changed: download it again with Moodle set to "
        "English, German, French, Spanish or Chinese."
    )
