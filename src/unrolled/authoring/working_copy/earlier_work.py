"""Finding what a student has typed outside the working copy."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from unrolled.authoring import AuthoringError
from unrolled.authoring.backups import SET_ASIDE
from unrolled.authoring.notebooks import parse_notebook
from unrolled.authoring.working_copy import git
from unrolled.authoring.working_copy.edition import Edition
from unrolled.authoring.working_copy.record import Record
from unrolled.grading.assignment.stamps import (
    Stamp,
    stamp_cells,
    store_stamps,
    stored_stamps,
    text_digest,
)

WORKED_IN = ("chapters", "exercises", "projects")


class Work(NamedTuple):
    """A student's version of one of the course's notebooks."""

    name: str  # of the course's notebook
    origin: str  # where it was found, in words
    notebook: NotebookNode


def typed_texts(name: str, notebook: NotebookNode, record: Record) -> set[str]:
    """The digests of the cells that the course did not give."""
    given = {stamp.text for stamp in record.base_of(name, notebook)}
    return {text_digest(c) for c in notebook.cells if c.source.strip()} - given


class EarlierWork:
    """The notebooks with typing in them, from the likeliest to be current downwards."""

    def __init__(self, edition: Edition, record: Record, copy: Path) -> None:
        self.root = edition.root
        self.edition = edition
        self.record = record
        self.copy = copy
        self.names = [n for n in edition.notebooks if n.partition("/")[0] in WORKED_IN]

    def __iter__(self) -> Iterator[Work]:
        yield from self._in_tracked_files()
        for stash in git.stashes(self.root):
            for name in git.changed_files(self.root, f"{stash}^", stash):
                if name in self.names:
                    self._remember(name, f"{stash}^")
                    yield from self._work(
                        stash, git.file_at(self.root, stash, name), name
                    )
        for path in sorted(self._loose_files(), key=lambda p: -p.stat().st_mtime):
            origin = path.relative_to(self.root).as_posix()
            yield from self._work(origin, path.read_bytes())

    def _in_tracked_files(self) -> Iterator[Work]:
        edited = git.changed_files(self.root, "HEAD")
        for name in self.names:
            path = self.root / name
            if not path.is_file():
                continue
            if name in edited:
                self._remember(name, "HEAD")
            if self.edition.master_of(name):
                yield from self._work(name, path.read_bytes(), name)
                continue
            # The file is also the course's version, so only its stamps or git can tell
            # an edit. Once a chapter is in the working copy, its edits are updates.
            notebook = parse_notebook(path.read_bytes(), path)
            if name in edited and not (self.copy / name).exists():
                store_stamps(notebook, self.record.base_of(name, notebook))
            if stored_stamps(notebook) and typed_texts(name, notebook, self.record):
                yield Work(name, name, notebook)

    def _loose_files(self) -> list[Path]:
        """Backups, duplicates, and notebooks whose name has left the course."""
        listed = self.edition.names
        untracked = git.untracked_files(self.root, *WORKED_IN)
        paths = [
            *(self.root / SET_ASIDE).rglob("*"),
            *(self.root / name for name in untracked if name not in listed),
            *(self.copy / name for name in self.record.bases if name not in listed),
        ]
        return [
            path
            for path in paths
            if path.suffix == ".ipynb"
            and path.is_file()
            and path.parent.name != ".ipynb_checkpoints"
        ]

    def _remember(self, name: str, revision: str) -> None:
        with suppress(AuthoringError):  # the revision may lack the file
            data = git.file_at(self.root, revision, name)
            self.record.remember(name, parse_notebook(data, name))

    def _work(
        self, origin: str, data: bytes, name: str | None = None
    ) -> Iterator[Work]:
        try:
            notebook = parse_notebook(data, origin)
        except AuthoringError:
            return  # it stays where it is
        if name := name or self._recognise(notebook):
            current = {text_digest(cell) for cell in self.edition.notebooks[name].cells}
            if typed_texts(name, notebook, self.record) - current:
                yield Work(name, origin, notebook)

    def _recognise(self, notebook: NotebookNode) -> str | None:
        """The course's notebook of which this one has most cells, if over half."""
        if any("# BEGIN QUESTION" in cell.source for cell in notebook.cells):
            return None  # a master is the lecturer's work
        texts = {text_digest(cell) for cell in notebook.cells}
        shares = [
            (sum(stamp.text in texts for stamp in version) / len(version), name)
            for name, current in self._current.items()
            for version in [*self.record.versions(name), current]
            if version
        ]
        share, name = max(shares, default=(0, None))
        return name if share > 1 / 2 and name in self.names else None

    @cached_property
    def _current(self) -> dict[str, list[Stamp]]:
        return {name: stamp_cells(nb) for name, nb in self.edition.notebooks.items()}
