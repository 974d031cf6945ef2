"""Which files belong together, from the names that Canvas, Moodle and people give them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.worksheet import PARTICIPANT

# Canvas's numbers are long and have no leading zero, unlike those in ann_2027_10_12.
UPLOAD = r"_(?:(?P<upload>[1-9]\d\d+)_(?P<own>.+)|text\.html|link\.html)"
CANVAS = re.compile(
    r"(?P<label>[\w-]*?)(?P<late>_late)?_(?P<id>[1-9]\d+)" + UPLOAD, re.I
)
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<label>anon_[A-Za-z0-9]{5})" + UPLOAD)
# The number is a participant's or a group's. The default group has none.
MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[^_]*_?(.*)")
COPY = re.compile(r"( ?\(\d{1,2}\)|( - |[ -])Copy ?\d*| - 副本)$", re.I)


@dataclass
class Sender:
    """All that the names of one hand-in's files say of who sent it."""

    label: str  # the name of a student or a group, or whatever a person chose
    numbers: dict[str, str] = field(default_factory=dict)  # the platform's, by kind
    inner: list[str] = field(default_factory=list)  # the notebooks' own names
    late: bool = False

    @property
    def name(self) -> str:
        """What to call the sender, if the roster has no name for them."""
        return self.label or next(iter(self.numbers.values()), "unnamed")

    @property
    def key(self) -> str:
        """The same for all of one sender's files."""
        return "/".join([self.label.casefold(), *self.numbers.values()])


class Upload(NamedTuple):
    """What a platform's name for a file says of it."""

    label: str  # the name of a student or a group
    owner: str  # their number, or Canvas's anonymous one
    number: str = ""  # Canvas's, of the file
    name: str = ""  # the student's own, for the file


def canvas_upload(path: str) -> Upload | None:
    """The parts of the name, if it is one that Canvas gives to an uploaded file."""
    name = PurePosixPath(path).name
    match = ANONYMOUS.fullmatch(name) or CANVAS.fullmatch(name)
    if not match or not match["upload"]:
        return None
    owner = match.groupdict().get("id", match["label"])
    return Upload(match["label"], owner, match["upload"], match["own"])


def moodle_upload(path: str) -> Upload | None:
    """The label and the number, if the file or a folder above it is named by Moodle."""
    matches = filter(None, map(MOODLE.fullmatch, PurePosixPath(path).parts))
    return next((Upload(match[1], match[2] or "") for match in matches), None)


def sort_by_sender(
    files: list[File], assignment: str, is_student: Callable[[str], bool]
) -> list[tuple[Sender, list[File]]]:
    """Each sender with their files. ``is_student`` knows the names on the roster."""
    depth = _wrapping(files, assignment, is_student)
    # Canvas numbers every upload, so a repeat, as in hw_2027_101_ann, is not its doing.
    matches = filter(None, (CANVAS.fullmatch(file.path.name) for file in files))
    uploads = [(match["id"], match["upload"]) for match in matches if match["upload"]]
    from_canvas = len(set(uploads)) == len(uploads)
    found: dict[str, tuple[Sender, list[File]]] = {}
    for file in sorted(files, key=lambda file: file.path):
        sender, own_name = _sender(file.path.parts[depth:], from_canvas)
        sender, own_files = found.setdefault(sender.key, (sender, []))
        own_files.append(file)
        if notebook := re.match(r"(.+)\.(ipynb|zip)", own_name, re.I):
            sender.inner.append(notebook[1])
    return list(found.values())


def lasting_name(path: str) -> str:
    """A file's name, less what changes when Canvas reveals who uploaded it."""
    upload = canvas_upload(path)
    return f"{upload.number}_{upload.name}" if upload else path


def _wrapping(
    files: list[File], assignment: str, is_student: Callable[[str], bool]
) -> int:
    """How many folders enclose the whole class, as when a folder itself is zipped."""
    depth = 0
    while True:
        paths = [file.path.parts[depth:] for file in files]
        if len({parts[0] for parts in paths}) != 1 or min(map(len, paths)) == 1:
            return depth
        folder = paths[0][0]
        own_work = (folder, f"{assignment}.ipynb") in paths
        if own_work or MOODLE.fullmatch(folder) or is_student(folder):
            return depth
        depth += 1


def _sender(parts: tuple[str, ...], from_canvas: bool) -> tuple[Sender, str]:
    """Who sent the file, and the name that they gave it if that is not the label."""
    top = parts[0]
    own_name = parts[-1] if len(parts) > 1 else ""
    if moodle := MOODLE.fullmatch(top):
        label = "" if PARTICIPANT.fullmatch(moodle[1]) else moodle[1]
        numbers = {"participant": f"Participant {moodle[2]}"} if moodle[2] else {}
        return Sender(label, numbers), own_name or moodle[3]
    if own_name:
        return Sender(_without_copy(top)), own_name
    if canvas := ANONYMOUS.fullmatch(top):
        numbers = {"anonymous": canvas["label"]}
    elif from_canvas and (canvas := CANVAS.fullmatch(top)):
        numbers = {"id": canvas["id"]}
    else:
        return Sender(_without_copy(PurePosixPath(top).stem)), ""
    return Sender(canvas["label"], numbers, late=bool(canvas["late"])), canvas[
        "own"
    ] or ""


def _without_copy(name: str) -> str:
    return COPY.sub("", name.removesuffix(".ipynb")).strip() or name
