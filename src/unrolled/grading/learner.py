"""The checks inside an exercise notebook. They need neither Otter nor any other file.

Notebooks that students have saved call this module, so its names must keep working.
"""

import doctest
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple

from unrolled.grading.kernel.cell_log import CellLog
from unrolled.grading.kernel.failures import (
    Test,
    describe,
    frames_in,
    run_test,
    source_line,
)
from unrolled.grading.kernel.scope import Scope, names_needed, used_by
from unrolled.grading.kernel.time_limit import OutOfTime, time_limit
from unrolled.grading.kernel.watch import Rule, Watch
from unrolled.grading.limits import Limits

__all__ = [
    "Checker",
    "describe",
    "require_doctest",
    "require_honest",
    "run_test",
    "source_line",
]

BASIS = (
    "These points are for the answers as they last ran in this kernel. Marking runs the\n"
    "saved notebook from the top, so restart the kernel and run all cells before you hand in."
)


def require_doctest(text: str, namespace: dict[str, Any]) -> None:
    """Run a test in Otter's default format, which compares printed output."""
    test = doctest.DocTestParser().get_doctest(text, {}, "", None, 0)
    test.globs = namespace
    report: list[str] = []
    runner = doctest.DocTestRunner(verbose=False)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        raise AssertionError("".join(report).replace(runner.DIVIDER, "").strip())


def require_honest(
    test: Test, rule: Rule, given: list[str], namespace: dict[str, Any]
) -> None:
    """Run a test under Otter, as on Gradescope, and fail it if it shows a shortcut."""
    with Watch(rule, given, namespace) as watch:
        # On a copy, so that a doctest's own lines are not taken for the student's.
        fault = run_test(test, dict(namespace), namespace)
    if reason := watch.verdict(passed=not fault) or fault:
        raise AssertionError(str(reason))


class Check(NamedTuple):
    """One public test, and what it is worth."""

    test: Test
    points: float
    all_or_nothing: bool
    hint: str


class Score(NamedTuple):
    """A question's points. A fault costs some, and a note does not."""

    earned: float
    possible: float
    faults: list[str]
    notes: list[str]

    def __str__(self) -> str:
        return f"{self.earned:g} of {self.possible:g}"

    @property
    def mark(self) -> str:
        """A tick or a cross."""
        return "✗" if self.faults else "✓"


class Checker:
    """The public checks of one assignment. ``later`` points are given at marking."""

    seconds = Limits().seconds  # for one check

    def __init__(self, name: str, namespace: dict[str, Any], *, later: float) -> None:
        self.name = name
        self.namespace = namespace
        self.later = later
        self.checks: dict[str, list[Check]] = {}
        self.given_sources: list[str] = []
        self.rules: dict[str, Rule] = {}
        self.allowed_sources: list[str] = []
        get_shell = namespace.get("get_ipython")
        self.log = CellLog.of(get_shell()) if get_shell else None

    def given(self, source: str) -> None:
        """Add one of the master's imports or definitions, for the checks to use."""
        self.given_sources.append(source)
        self.may_use(source)

    def may_use(self, source: str) -> None:
        """Add a given definition, which an answer may call whatever it uses."""
        self.allowed_sources.append(source)

    def may_not_use(
        self, question: str, entries: list[str], *, answers: list[str]
    ) -> None:
        """Have the checks of ``question`` refuse ``answers`` that use an entry."""
        self.rules[question] = Rule(entries, answers)

    def case(
        self,
        question: str,
        *,
        points: float,
        all_or_nothing: bool = False,
        hint: str = "",
    ) -> Callable[[Test], None]:
        """A decorator that adds a check to ``question``."""
        checks = self.checks.setdefault(question, [])
        return lambda test: checks.append(Check(test, points, all_or_nothing, hint))

    def check(self, question: str) -> None:
        """Print the points that the answer earns, and what is wrong with it."""
        if question not in self.checks:
            print(f"{question} has no check here. These do: {', '.join(self.checks)}.")
            return
        score = self._score(question)
        print(f"{score.mark} {question}: {score} points")
        for message in score.faults + score.notes:
            print(message)

    def total(self) -> None:
        """Check every answer, and print the sum."""
        total = 0.0
        most = 0.0
        for question in self.checks:
            score = self._score(question)
            print(f"{score.mark} {question}: {score}")
            for message in score.faults[:1] + score.notes:
                print(textwrap.indent(message, "    "))
            total += score.earned
            most += score.possible
        print(BASIS)
        print(f"Total: {total:g} of {most:g} points.")
        if self.later:
            print(f"Another {self.later:g} cannot be checked here.")

    def _score(self, question: str) -> Score:
        checks = self.checks[question]
        rule = self.rules.get(question, Rule((), ()))
        earned = 0.0
        faults = []
        notes = []
        for check in checks:
            scope = Scope(self.namespace, self.given_sources, check.test)
            needed = names_needed(check.test)
            answers = list(filter(scope.is_answer, needed))
            notes += self._notes(needed, scope)
            watch = Watch(rule, self.allowed_sources, self.namespace)
            fault = self._stale(answers) or self._run(check, scope, watch)
            if refusal := watch.verdict(passed=not fault):
                earned = 0
                faults = [str(refusal)]
                break
            if fault:
                faults.append(fault)
                if check.all_or_nothing:
                    earned = 0
                    break
            else:
                earned += check.points
        possible = sum(check.points for check in checks)
        return Score(earned, possible, _distinct(faults), _distinct(notes))

    def _stale(self, answers: list[str]) -> str | None:
        """Why the answers, or something that they use, are not as last typed."""
        if self.log is None:
            return None
        faults = map(self.log.fault, used_by(answers, self.namespace))
        return next(filter(None, faults), None)

    def _notes(self, needed: list[str], scope: Scope) -> list[str]:
        return [
            f"You have changed `{name}`, which is given. "
            "The check uses the original, as marking does."
            for name in used_by(needed, self.namespace)
            if scope.is_changed(name)
        ]

    def _run(self, check: Check, scope: Scope, watch: Watch) -> str | None:
        try:
            with watch, time_limit(self.seconds, self.namespace):
                fault = run_test(scope.adopt(check.test), scope, self.namespace)
        except OutOfTime as stop:
            return self._stopped(stop, f"was stopped after {self.seconds:g} s")
        except KeyboardInterrupt as stop:
            if not frames_in(stop, self.namespace):
                raise
            return self._stopped(stop, "was still running when you interrupted it")
        return fault and f"{fault}\n{check.hint}".strip()

    def _stopped(self, stop: BaseException, how: str) -> str:
        outermost, _ = frames_in(stop, self.namespace)[0]
        summary = f"`{outermost.f_code.co_name}` {how}. Is there an endless loop?"
        return "\n".join([summary, *source_line(stop, self.namespace)])


def _distinct(messages: list[str]) -> list[str]:
    return list(dict.fromkeys(messages))
