"""Keeping apart the programs that use one marks folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from unrolled.grading import GradingError


def record_lock(out: Path) -> FileLock:
    """Held from reading a `Gradebook` to saving it, and so never for long."""
    return FileLock(out / ".marking" / "record.lock")


@contextmanager
def only_one(out: Path, name: str, refusal: str) -> Iterator[None]:
    """Held by a command for as long as it runs. A second one gets the ``refusal``."""
    try:
        with FileLock(out / ".marking" / name, timeout=0):
            yield
    except Timeout:
        raise GradingError(refusal) from None


def file_state(path: Path) -> tuple[int, ...]:
    """Something that changes whenever the file is written, by a spreadsheet too."""
    try:
        stat = path.stat()
    except FileNotFoundError:
        return ()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns
