"""The feedback as a zip for each platform's bulk upload, which goes by the names in it.

Whatever a platform could give to anyone but its owners is left out.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from unrolled.grading.gradebook.feedback import (
    Feedback,
    as_notebook,
    as_page,
    feedback_for,
)
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.rows import Row
from unrolled.grading.submissions.matching import platform_number
from unrolled.grading.submissions.names import joined
from unrolled.grading.submissions.senders import Upload, canvas_upload, moodle_upload


class Bundle(NamedTuple):
    """One platform's zip."""

    files: dict[str, bytes]
    left_out: dict[str, list[str]]  # the students with finished feedback, by the reason


class LeftOut(Exception):
    """Why a platform cannot be trusted to deliver some feedback."""


def canvas_bundle(book: Gradebook) -> Bundle:
    """Canvas wants the numbers of a user and of their upload, and posts to their group."""
    uploads = {row.entry: _uploads(row, canvas_upload) for row in book.rows}
    sharing = defaultdict(list)
    for row in book.rows:
        for upload in uploads[row.entry]:
            sharing[upload.number].append(row)

    def file_for(row: Row) -> tuple[str, bytes]:
        if not uploads[row.entry]:
            raise LeftOut("the work that was marked is not from Canvas's download")
        # The student gets it under their upload's name, so it must be of that kind.
        upload = min(uploads[row.entry], key=lambda upload: _kind(upload) or "~")
        if not _kind(upload):
            raise LeftOut("they uploaded neither a notebook nor a zip")
        readers = sharing[upload.number]
        group = joined(row.entry.details.get("group", ""))
        if group and (len(readers) > 1 or joined(upload.label) == group):
            readers = _group(book, row)
        owners = {r.entry.details.get(k) for r in readers for k in ("id", "anonymous")}
        if upload.owner not in owners:
            raise LeftOut("another student uploaded the work")
        feedback = _one_for_all(book, readers)
        content = as_notebook(feedback)
        if _kind(upload) == "zip":
            content = zipped({"feedback.html": as_page(feedback)})
        start = upload.owner
        if start.isdigit():  # Canvas takes the first two parts that are numbers
            start = f"for-{_label(_addressee(readers)).replace(' ', '-')}_{start}"
        return f"{start}_{upload.number}_feedback.{_kind(upload)}", content

    return _bundle(book.rows if sharing else [], file_for)


def moodle_bundle(book: Gradebook) -> Bundle:
    """Moodle reads the number as a participant's or, in newer releases, as a group's."""
    listed = [row for row in book.rows if not row.entry.doubt]
    participants = {_participant(row): row for row in listed if _participant(row)}
    has_groups = any("group" in row.entry.details for row in listed)

    def file_for(row: Row) -> tuple[str, bytes]:
        number = _participant(row)
        readers = [row]
        uploads = _uploads(row, moodle_upload)
        group = joined(row.entry.details.get("group", ""))
        shared = {u.owner for u in uploads if group and joined(u.label) == group}
        own = {upload.owner for upload in uploads} - shared
        if len(shared) == 1 and "" not in shared:
            (number,) = shared
            readers = _group(book, row)
            if participants.get(number, row) not in readers:
                raise LeftOut("their group's number is also another student's")
        elif not number or (number not in own and (uploads or has_groups)):
            raise LeftOut("the download has no number that is surely theirs")
        label = _label(_addressee(readers))
        name = f"{label}_{number}_assignfeedback_file_feedback.html"
        return name, as_page(_one_for_all(book, readers))

    return _bundle(book.rows if participants else [], file_for)


def zipped(files: dict[str, bytes]) -> bytes:
    """A zip that is the same whenever the files are."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _bundle(
    rows: Iterable[Row], file_for: Callable[[Row], tuple[str, bytes]]
) -> Bundle:
    bundle = Bundle({}, defaultdict(list))
    for row in rows:
        if not row.finished:
            continue
        try:
            name, content = file_for(row)
        except LeftOut as reason:
            bundle.left_out[str(reason)].append(row.entry.student)
        else:
            bundle.files[name] = content
    return bundle


def _uploads(row: Row, parse: Callable[[str], Upload | None]) -> list[Upload]:
    return list(filter(None, map(parse, row.entry.files)))


def _participant(row: Row) -> str:
    return platform_number("participant", row.entry.details.get("participant", ""))


def _kind(upload: Upload) -> str:
    found = re.search(r"\.(ipynb)(?:\.txt|\.json)?$|\.(zip)$", upload.name.lower())
    return found[1] or found[2] if found else ""


def _group(book: Gradebook, row: Row) -> list[Row]:
    group = row.entry.details.get("group")
    return [r for r in book.rows if group and r.entry.details.get("group") == group]


def _addressee(readers: list[Row]) -> str:
    if len(readers) == 1:
        return readers[0].entry.student
    names = " and ".join(row.entry.student for row in readers)
    return readers[0].entry.details.get("group", names)


def _one_for_all(book: Gradebook, readers: list[Row]) -> Feedback:
    """A group's members all get the one file, so it must be what each would be told."""
    each = {feedback_for(book, row, _addressee(readers)) for row in readers}
    if len(each) > 1 or not all(row.finished for row in readers):
        raise LeftOut("their group would all get it, and its members' feedback differs")
    return each.pop()


def _label(name: str) -> str:
    """A name with none of the signs at which a platform splits a file's name."""
    return re.sub(r"[\W_]+", " ", name).strip()[:40] or "student"
