"""Running one test out here, on the names that a notebook defines in the sandbox."""

import builtins
import functools
import linecache
import traceback
from contextlib import suppress
from typing import Any

from IPython.core.compilerop import CachingCompiler

from unrolled.grading.assignment.model import Assignment, Case, Question
from unrolled.grading.kernel.failures import Test
from unrolled.grading.kernel.watch import SWITCHED_OFF, Refusal
from unrolled.grading.learner import run_test
from unrolled.grading.sandbox.rpc import Stopped
from unrolled.grading.sandbox.session import Session


class Namespace(dict[str, Any]):
    """What a test sees: the master's imports and helpers, then the student's names."""

    def __init__(self, assignment: Assignment, session: Session) -> None:
        super().__init__(__name__="tests")
        self.session = session
        self.definitions = assignment.definitions
        compiler = CachingCompiler()  # remembers the master's __future__ imports
        for source in assignment.given:
            # The master's own marks will show if an error matters.
            with suppress(Exception, Stopped):
                exec(compiler(f"{source}\n", "master", "exec"), self)
        for name in assignment.answered:  # even if the master also imports that name
            self.pop(name, None)
        self.given = dict(self)

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            return getattr(builtins, name)
        return self.session.request("get", name)

    def reset(self) -> None:
        """Forget whatever the last test assigned."""
        self.clear()
        self.update(self.given)


def run_watched(
    question: Question, case: Case, namespace: Namespace, *, trace: bool
) -> tuple[str | None, Refusal | None]:
    """Why the test failed, and any shortcut that the guest saw the answer take."""
    if not question.rule.entries:
        return run_case(case, namespace, trace=trace), None
    session = namespace.session
    fault = None
    try:
        session.request("watch", *question.rule, namespace.definitions)
        fault = run_case(case, namespace, trace=trace)
        found = session.request("verdict", fault is None)
        refusal = Refusal(*map(str, found)) if found else None
    except Stopped as stop:
        return str(stop), None
    except Exception:  # the notebook has broken the watch
        return fault, Refusal(SWITCHED_OFF)
    if refusal and refusal.entry not in question.rule.entries:
        refusal = refusal._replace(entry=SWITCHED_OFF)
    return fault, refusal


def run_case(case: Case, namespace: Namespace, *, trace: bool) -> str | None:
    """Why the test failed, or None. With ``trace``, the reason is its traceback."""
    name = "hidden test" if case.hidden else "public test"
    linecache.cache[name] = 0, None, case.source.splitlines(True), name
    namespace.reset()
    defined: dict[str, Any] = {}
    tracebacks: list[str] = []
    try:
        exec(compile(case.source, name, "exec"), namespace, defined)
        (test,) = defined.values()
        fault = run_test(_traced(test, tracebacks) if trace else test, namespace)
    except Stopped as stop:
        return str(stop)
    return tracebacks[0] if tracebacks else fault


def _traced(test: Test, tracebacks: list[str]) -> Test:
    @functools.wraps(test)
    def traced(**arguments: Any) -> None:
        try:
            test(**arguments)
        except Exception as error:
            report = traceback.TracebackException.from_exception(error)
            del report.stack[0]  # this function
            tracebacks.append("".join(report.format()).strip())
            raise

    return traced
