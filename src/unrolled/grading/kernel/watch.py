"""Watching what an answer really calls, in a notebook's check and at marking alike.

Python's profiling hook reports every call, whatever name it was reached by.
"""

import gc
import inspect
import linecache
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from sys import getprofile, setprofile
from types import CodeType, FrameType
from typing import Any, NamedTuple

from unrolled.grading.kernel import bans
from unrolled.grading.kernel.perturbations import Perturbations, parts

SWITCHED_OFF = "switched off"  # in a refusal, in place of an entry
SWITCHES = (setprofile, threading.setprofile.__code__)
# What these call is not the answer's doing: an import, or the checker's own work.
BYSTANDERS = ("importlib._bootstrap", "_frozen_importlib", "unrolled.grading.")
HOUSEKEEPING = ("__del__", "__getattr__", "__instancecheck__")


class Rule(NamedTuple):
    """What one question's answer may not use."""

    entries: Sequence[str]
    answers: Sequence[str]  # the names that the student is to define


class Refusal(NamedTuple):
    """A shortcut that an answer took."""

    entry: str
    called: str = ""
    line: str = ""

    def __str__(self) -> str:
        if self.entry == SWITCHED_OFF:
            reason = "your answer switched off the watch on what it uses."
        else:
            reason = f"this question may not use {bans.in_words(self.entry)}."
        called = self.called and f"\nYour answer called {self.called}."
        return f"Refused: {reason}{called}" + (self.line and f"\nat: {self.line}")


class Watch:
    """Follows one test. ``given`` are the definitions that came with the handout."""

    running: "Watch | None" = None

    def __init__(
        self, rule: Rule, given: Iterable[str], notebook: dict[str, Any]
    ) -> None:
        self.entries = rule.entries
        self.notebook = notebook
        self.given = {outline for source in given for outline in _outlines(source)}
        self.answers = {_code_of(notebook.get(name)) for name in rule.answers}
        self.lent: set[CodeType | None] = set()  # what the test passed to the answer
        self.banned: dict[Any, str | None] = {}  # the entry for each function seen
        self.answer: FrameType | None = None  # while one is running
        self.perturbations: Perturbations | None = None
        self.is_collecting = False
        self.refusal: Refusal | None = None
        self.was_cut_off = False

    def __enter__(self) -> "Watch":
        if self.entries:
            self.previous = getprofile(), threading.getprofile()
            Watch.running = self
            gc.callbacks.append(self._on_collection)
            threading.setprofile(_in_a_thread)
            setprofile(self._on_event)
        return self

    def __exit__(self, *_: object) -> None:
        if self.entries:
            self.was_cut_off = getprofile() != self._on_event
            setprofile(self.previous[0] if callable(self.previous[0]) else None)
            threading.setprofile(self.previous[1])
            gc.callbacks.remove(self._on_collection)
            Watch.running = self.answer = None

    def verdict(self, passed: bool) -> Refusal | None:
        """The refusal, if any. An error such as endless recursion also cuts it off."""
        is_unproven = passed and self.was_cut_off
        return self.refusal or (Refusal(SWITCHED_OFF) if is_unproven else None)

    def _on_collection(self, phase: str, _: object) -> None:
        self.is_collecting = phase == "start"  # of what other cells left behind

    def _on_event(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "call":
            if self.answer is None and self._is_student_s(frame):
                self._begin(frame)
            if self.answer is not None and self.refusal is None:
                self._on_call(frame)
        elif event == "c_call":
            if self.answer is not None and function.__module__:  # a method has none
                self._on_builtin(frame, function)
        elif frame is self.answer and event == "return":
            self.answer = None

    def _begin(self, frame: FrameType) -> None:
        names = inspect.getargs(frame.f_code)
        arguments = [*names.args, names.varargs, names.varkw]
        passed = [frame.f_locals.get(name or "") for name in arguments]
        self.lent |= {_code_of(part) for _, part in parts(passed) if callable(part)}
        if bans.FINITE_DIFFERENCES in self.entries:
            self.perturbations = Perturbations(frame)
        self.answer = frame

    def _on_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if code not in self.banned:
            found = (e for e in self.entries if bans.covers_frame(e, frame))
            self.banned[code] = SWITCHED_OFF if code in SWITCHES else next(found, None)
        if entry := self.banned[code]:
            self._refuse(entry, f"`{bans.full_name(frame)}`", frame)
        elif self.perturbations and self._may_be_forward(frame):
            evidence = self.perturbations.evidence(frame)
            caller = frame.f_back or frame
            # Given code may take finite differences of the student's own function.
            if evidence and not any(map(self._is_bystander, self._callers(caller))):
                called = f"a function on {evidence}"
                self._refuse(bans.FINITE_DIFFERENCES, called, caller)

    def _on_builtin(self, frame: FrameType, function: Any) -> None:
        if function not in self.banned:
            found = (e for e in self.entries if bans.covers_builtin(e, function))
            is_switch = function in SWITCHES
            self.banned[function] = SWITCHED_OFF if is_switch else next(found, None)
        entry = self.banned[function]
        # This is how a new thread takes up the watch.
        if entry and frame.f_globals is not vars(threading):
            self._refuse(entry, f"`{function.__module__}.{function.__name__}`", frame)

    def _may_be_forward(self, frame: FrameType) -> bool:
        """The notebook's functions, and any that those call except NumPy's."""
        if frame is self.answer or frame.f_code.co_flags & inspect.CO_GENERATOR:
            return False
        if frame.f_globals is self.notebook:
            return True
        is_called_here = (frame.f_back or frame).f_globals is self.notebook
        return is_called_here and not bans.full_name(frame).startswith("numpy.")

    def _refuse(self, entry: str, called: str, frame: FrameType) -> None:
        """Unless a bystander stands between ``frame`` and the student's nearest line."""
        if self.is_collecting or self.refusal:
            return
        for caller in self._callers(frame):
            if self._is_student_s(caller):
                break
            if self._is_bystander(caller):
                return
        else:  # in a thread that the answer started
            caller = self.answer or frame
        line = ""
        if caller.f_globals is self.notebook:
            line = linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip()
        self.refusal = Refusal(entry, called, line)

    def _callers(self, frame: FrameType | None) -> Iterator[FrameType]:
        """From ``frame`` out to the answer."""
        while frame is not None:
            yield frame
            frame = None if frame is self.answer else frame.f_back

    def _is_bystander(self, frame: FrameType) -> bool:
        """Given code, the test's own, or Python's housekeeping."""
        return not self._is_student_s(frame) and (
            frame.f_globals is self.notebook
            or frame.f_code in self.lent
            or frame.f_code.co_name in HOUSEKEEPING
            or bans.full_name(frame).startswith(BYSTANDERS)
        )

    def _is_student_s(self, frame: FrameType) -> bool:
        if frame.f_globals is self.notebook:
            return _outline(frame.f_code) not in self.given
        return frame.f_code in self.answers


def _in_a_thread(frame: FrameType, event: str, function: Any) -> None:
    """A pool's threads outlive the test that started them, and serve the next one."""
    watch = Watch.running
    if watch is not None and watch.answer is not None:
        watch._on_event(frame, event, function)


def _code_of(function: Any) -> CodeType | None:
    while isinstance(function, partial):
        function = function.func
    if not hasattr(function, "__code__"):  # as with NumPy's functions, and caches
        function = getattr(function, "__wrapped__", None)
    code = getattr(function, "__code__", None)
    return code if isinstance(code, CodeType) else None


def _outline(code: CodeType) -> tuple[str, frozenset[str]]:
    """A function's name and the names that it uses, by which given code is known."""
    return code.co_qualname, frozenset(code.co_names) - {"print"}


@lru_cache(256)
def _outlines(source: str) -> list[tuple[str, frozenset[str]]]:
    def within(code: CodeType) -> Iterator[CodeType]:
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from (constant, *within(constant))

    return list(map(_outline, within(compile(source, "given", "exec"))))
