"""The cells of an exercise notebook that hold its public checks, and that run them."""

import ast
import re

from unrolled.grading.assignment.model import Assignment
from unrolled.grading.assignment.statements import split
from unrolled.grading.kernel.scope import bound_by

CALL = re.compile(r'grader\.(check\("[^"]+"\)|total\(\))')
RESTARTED = "New or restarted kernel: run all the cells above."


def checks_source(assignment: Assignment) -> str:
    """One cell that holds every public test, and the given code that those use."""
    tests = []
    checked = 0.0
    for question in assignment.questions:
        public = [case for case in question.cases if not case.hidden]
        for number, case in enumerate(public):
            points = case.points
            options = f", hint={case.hint!r}" if case.hint else ""
            if question.all_or_nothing:
                points = 0 if number else question.points
                options += ", all_or_nothing=True"
            checked += points
            call = f'grader.case("{question.name}", points={points!r}{options})'
            tests.append(f"@{call}\n{case.source}")
    later = round(
        sum(question.points for question in assignment.questions) - checked, 6
    )
    given = _given(assignment, tests)
    start = [
        "# @title The checks: run this cell once, and leave it as it is",
        "from unrolled.grading.learner import Checker\n",
        f"grader = Checker({assignment.name!r}, globals(), later={later:g})",
        *(f"grader.given({source!r})" for source in given),
        *_rules(assignment, given),
    ]
    return "\n\n\n".join(["\n".join(start), *tests])


def guarded(source: str) -> str:
    """A cell that only calls ``grader``, made to explain itself in a kernel without one.

    Any other cell comes back as it is.
    """
    if not CALL.fullmatch(source):
        return source
    return f'{source} if "grader" in dir() else print("{RESTARTED}")'


def _rules(assignment: Assignment, given: list[str]) -> list[str]:
    """What each answer may not use, and the rest of the given code that it may."""
    lines = [
        f"grader.may_not_use({q.name!r}, {q.rule.entries!r}, answers={q.rule.answers!r})"
        for q in assignment.questions
        if q.rule.entries
    ]
    others = [source for source in assignment.definitions if source not in given]
    return lines and lines + [f"grader.may_use({source!r})" for source in others]


def _given(assignment: Assignment, tests: list[str]) -> list[str]:
    """The given statements that ``tests`` lead to. An import in a solution is secret."""
    statements, _ = split(source for _, source in assignment.handout)
    shown = {statement.source for statement in statements}
    candidates = {}
    for source in assignment.given:
        names = bound_by(ast.parse(source).body[0])
        if source in shown and not names & assignment.answered:
            candidates[source] = names
    used = list(tests)
    for text in used:  # which grows on the way
        words = set(re.findall(r"\w+", text))
        used += [
            s for s, names in candidates.items() if names & words and s not in used
        ]
    return [source for source in candidates if source in used]
