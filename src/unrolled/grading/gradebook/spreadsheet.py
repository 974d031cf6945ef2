"""Tables that a person opens, edits and saves in a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from unrolled.grading import GradingError
from unrolled.grading.limits import MAX_FILE_BYTES, MB
from unrolled.user_files import (
    SEPARATORS,
    UnreadableError,
    open_workbook,
    parse_rows,
    read_text,
    replace_file,
    stray_quote,
)

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A code fence or a ruled line, which comes along when a table is pasted from a message.
DIVIDER = re.compile(r"```\w*|[`~=_*-]{3,}")


def as_text(text: str) -> str:
    """``text``, with a leading apostrophe where a spreadsheet would calculate it."""
    return f"'{text}" if FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """The reverse of `as_text`, whether or not the spreadsheet kept the apostrophe."""
    return (cell[1:] if cell[:1] == "'" and FORMULA.match(cell[1:]) else cell).strip()


def figure(value: float | None) -> str:
    """A mark as it is written in a cell."""
    return "" if value is None else f"{round(value, 4):.10g}"


def number(cell: str) -> float | None:
    """A mark as a person types it: with any decimal sign, in digits of either width."""
    try:
        value = float(_with_point(cell))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def same(cell: str, written: str) -> bool:
    """Equal but for a spreadsheet's formatting, which may keep only two decimals."""
    typed = number(cell)
    ours = number(written)
    if typed is None or ours is None:
        return cell == written.strip()
    decimals = len(_with_point(cell).partition(".")[2])
    return abs(typed - ours) <= (0.501 * 10**-decimals if decimals >= 2 else 0)


def plain_heading(heading: str) -> str:
    """A heading with its case, width, underscores and spacing ironed out."""
    text = unicodedata.normalize("NFKC", heading).casefold()
    return " ".join(text.replace("_", " ").replace("’", "'").split())


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """CSV with a byte-order mark, without which Excel garbles a Chinese name."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    replace_file(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def read_table(
    path: Path, encoding: str | None, headings: set[str]
) -> tuple[list[str], list[list[str]]]:
    """The row with most of the plain ``headings``, and the rows under it.

    ``encoding`` is the user's choice, or None for a table that we wrote in UTF-8.
    A row may have fewer cells than there are headings.
    """
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GradingError(f"{path} is larger than {MAX_FILE_BYTES // MB} MB.")
    try:
        header, rows = _under_headings(path, _tables(path, encoding), headings)
    except UnreadableError as error:
        raise GradingError(str(error)) from None
    for row in rows:
        if any(row[len(header) :]):
            raise GradingError(
                f"In {path}, the row that starts with {row[0][:50]!r} has more cells "
                "than there are headings. Does a value with a comma lack its quotes?"
            )
    return header, [row[: len(header)] for row in rows]


def _under_headings(
    path: Path, tables: list[tuple[list[list[str]], int | None]], headings: set[str]
) -> tuple[list[str], list[list[str]]]:
    found = []
    for table, fault in tables:
        rows = [[from_text(cell) for cell in row] for row in table]
        rows = [row for row in rows if _has_content(row)]
        for index, row in enumerate(rows[:20]):
            if known := sum(plain_heading(cell) in headings for cell in row):
                found.append(((known, len(row), not fault), rows[index:], fault))
    if not found:
        raise GradingError(
            f"{path} has no heading such as `student` or `name`, or has a stray "
            "quotation mark among its headings."
        )
    _, rows, fault = max(found, key=lambda option: option[0])
    if fault:
        raise stray_quote(path, fault)
    return rows[0], rows[1:]


def _has_content(row: list[str]) -> bool:
    return any(cell and not DIVIDER.fullmatch(cell) for cell in row)


def _tables(
    path: Path, encoding: str | None
) -> list[tuple[list[list[str]], int | None]]:
    """Each way to read the file, with the line of a stray quote that cut it short."""
    if path.suffix.lower() == ".xlsx":
        rows = open_workbook(path, MAX_FILE_BYTES).active.values
        return [([["" if c is None else str(c) for c in row] for row in rows], None)]
    other_way = ", or name its encoding, such as --encoding gbk or --encoding cp1252"
    advice = f"Save it as 'CSV UTF-8'{other_way if encoding else ''}."
    text = read_text(path, encoding or "utf-8", advice)
    return [parse_rows(text, separator) for separator in SEPARATORS]


def _with_point(cell: str) -> str:
    return re.sub("[,。]", ".", unicodedata.normalize("NFKC", cell))
