"""The process that runs a student's code. It holds no test, and is believed in nothing.

Its one argument is the limit on its memory, in bytes.
"""

import linecache
import operator
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import IO, Any

from unrolled.grading import learner
from unrolled.grading.kernel import bans, perturbations, watch
from unrolled.grading.kernel.watch import SWITCHED_OFF, Refusal, Rule, Watch
from unrolled.grading.limits import MAX_ERRORS, MAX_MESSAGE
from unrolled.grading.sandbox import memory
from unrolled.grading.sandbox.rpc import NO_MAPPING, NO_MEMORY, Peer, Stopped
from unrolled.grading.sandbox.shell import start_shell


class IdleChecker:
    """Stands in for the notebook's own checks, which would run each answer again."""

    def __init__(self, on_total: Callable[[], None]) -> None:
        self.on_total = on_total

    def __call__(self, *_: Any, **__: Any) -> "IdleChecker":
        return self

    def __getattr__(self, name: str) -> "IdleChecker":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def check(self, *_: Any, **__: Any) -> None:
        """Do nothing, and leave ``_`` alone as the real check does."""

    def total(self) -> None:
        """Tell the marker where the notebook shows its total."""
        self.on_total()


class Guest(Peer):
    """Runs cells in IPython, and lends out what they define."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        notebook = ModuleType("__main__")
        self.namespace = vars(notebook)
        self.errors: list[str] = []
        self.watch_s_code = _watch_s_code()
        self.shell = start_shell(notebook)
        self.shell.may_run = lambda line: self.request("may_run", line)
        self.shell.report = self._report
        checker = IdleChecker(lambda: self.request("total"))
        self.namespace["grader"] = vars(learner)["Checker"] = checker
        operations: dict[str, Any] = {
            "run": self._run,
            "watch": self._watch,
            "verdict": self._verdict,
            "get": self.namespace.__getitem__,
            "getitem": operator.getitem,
        }
        operations |= {f.__name__: f for f in (getattr, len, bool, list, repr)}
        super().__init__(reader, writer, operations)

    def summarise(self, error: BaseException) -> list[Any]:
        """An answer's error, with the notebook's line that caused it."""
        self._end_if_out_of_memory(error)
        return [*super().summarise(error), *learner.source_line(error, self.namespace)]

    def _run(self, cell: str) -> list[str]:
        self.errors = []
        self.shell.run_cell(cell, store_history=True)
        return self.errors

    def _watch(self, entries: list[str], answers: list[str], given: list[str]) -> None:
        self.watch = Watch(Rule(entries, answers), given, self.namespace)
        self.watch.__enter__()

    def _verdict(self, passed: bool) -> list[str]:
        self.watch.__exit__()
        if _watch_s_code() != self.watch_s_code:
            return list(Refusal(SWITCHED_OFF))
        return list(self.watch.verdict(passed) or [])

    def _report(self, error: BaseException) -> None:
        self._end_if_out_of_memory(error)
        if isinstance(error, SyntaxError):
            line = error.text or linecache.getline(
                error.filename or "", error.lineno or 0
            )
            text = f"SyntaxError: {error.msg}\nat: {line.strip()}"
        else:
            text = learner.describe(error, self.namespace)
        if len(self.errors) < MAX_ERRORS:
            self.errors.append(text[:MAX_MESSAGE])

    def _end_if_out_of_memory(self, error: BaseException) -> None:
        """What filled the memory may still be held, so only a new process will do."""
        if memory.is_failed_allocation(error):
            os.write(self.writer.fileno(), NO_MEMORY)
        elif memory.is_refused_mapping(error):
            os.write(self.writer.fileno(), NO_MAPPING)
        else:
            return
        os._exit(1)


def _watch_s_code() -> list[Any]:
    """The watch's functions and settings, to notice a notebook that replaces one."""
    owners = (bans, perturbations, perturbations.Perturbations, watch, Watch)
    members = (member for owner in owners for member in vars(owner).items())
    return [
        dict(value) if isinstance(value, dict) else value
        for name, value in members
        if callable(value) or name.isupper()
    ]


def main() -> None:
    """Serve the marker's requests until it hangs up."""
    # Keep the pipes for ourselves. The notebook reads nothing and prints to nowhere.
    reader = os.fdopen(os.dup(0), "rb")
    writer = os.fdopen(os.dup(1), "wb")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    guest = Guest(reader, writer)
    memory.limit_memory(int(sys.argv.pop()))
    sys.path.insert(0, "")  # as in a notebook, modules beside it can be imported
    with suppress(Stopped):
        while True:
            guest.answer(guest.receive())
    os._exit(0)  # without waiting for any thread that the notebook left running


if __name__ == "__main__":
    main()
