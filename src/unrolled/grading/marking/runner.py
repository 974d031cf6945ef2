"""Marking one notebook: its code runs in the sandbox, and the tests run out here.

So an answer is judged only by the values that it returns. Replacing ``np.allclose``
or the checker changes nothing, and no hidden test is ever inside to be read.
"""

import re
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from unrolled.grading import Ungradable
from unrolled.grading.assignment.model import Assignment, Question
from unrolled.grading.kernel.bans import in_words
from unrolled.grading.kernel.watch import SWITCHED_OFF, Refusal
from unrolled.grading.limits import MAX_ERRORS, MAX_MESSAGE, Limits
from unrolled.grading.marking.cases import Namespace, run_watched
from unrolled.grading.marking.replay import Replay
from unrolled.grading.sandbox.bubblewrap import Sandbox
from unrolled.grading.submissions.derivations import Passage

HIDDEN_FAILURE = "A hidden test failed. It asks the same question of other inputs."


@dataclass
class Result:
    """Stored as JSON. One that lacks a field, as in format 1, takes its default."""

    marks: dict[str, float] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # from running the notebook
    stops: list[str] = field(default_factory=list)  # what had to be stopped, and why
    packages: list[str] = field(default_factory=list)  # wanted, and not installed
    written: dict[str, dict[str, Any]] = field(default_factory=dict)
    problem: str = ""  # why there are no marks
    limits: list[float] = field(default_factory=list)
    master: str = ""  # the assignment's digest
    notes: list[str] = field(default_factory=list)  # for the status column
    elsewhere: list[dict[str, Any]] = field(default_factory=list)  # than in `written`
    # A student's own prompts and rubrics, by question, where each has their own.
    questions: dict[str, dict[str, str]] = field(default_factory=dict)

    def answer(self, question: str) -> Passage:
        """What the student put under a derivation."""
        return Passage(**self.written[question])

    def other_passages(self) -> list[Passage]:
        """All else that the student typed, drew or handed in."""
        return [Passage(**passage) for passage in self.elsewhere]


@dataclass
class Verdict:
    """How one question's tests went."""

    points: float = 0.0
    visible: float = 0.0  # the part of them that the notebook's own total counts
    message: str = ""  # of the first test that failed
    refusal: Refusal | None = None


def mark(
    assignment: Assignment,
    code: list[str],
    sandbox: Sandbox,
    limits: Limits,
    *,
    places: list[str] | None = None,
    saved_total: float = 0,
    for_author: bool = False,
) -> Result:
    """The marks and the feedback for a notebook's code cells.

    ``for_author`` makes each message a traceback, which gives hidden tests away.
    """
    result = Result(limits=list(limits), master=assignment.digest)
    coded = [question for question in assignment.questions if not question.by_hand]
    with closing(Replay(code, places or [], sandbox, limits)) as replay:
        try:
            verdicts = _run_tests(assignment, coded, replay, for_author)
        except Ungradable as problem:
            result.problem = str(problem)
        else:
            result.notes += _retest_at_total(assignment, verdicts, replay)
            _record(verdicts, saved_total, result)
    errors = list(dict.fromkeys(replay.errors))[:MAX_ERRORS]
    result.errors = [error[:MAX_MESSAGE] for error in errors]
    result.stops = list(dict.fromkeys(replay.stops))
    if result.messages:  # a missing package may be why, and is not the student's fault
        text = "\n".join([*errors, *result.messages.values()])
        wanted = re.findall(r"No module named '(\w{1,40})", text)
        result.packages = sorted(set(wanted) - {"google"})[:MAX_ERRORS]
    return result


def _record(verdicts: dict[str, Verdict], saved_total: float, result: Result) -> None:
    result.marks = {name: round(v.points, 4) for name, v in verdicts.items()}
    result.messages = {name: v.message for name, v in verdicts.items() if v.message}
    result.notes += [
        _note(name, v.refusal) for name, v in verdicts.items() if v.refusal
    ]
    lost = round(saved_total - sum(v.visible for v in verdicts.values()), 2)
    if lost > 0:
        result.notes.append(
            f"the notebook's saved total is {saved_total:g}, "
            f"but marking did not give {lost:g} of those points"
        )


def _note(question: str, refusal: Refusal) -> str:
    if refusal.entry == SWITCHED_OFF:
        return f"{question} refused for switching off the watch"
    return f"{question} refused for using {in_words(refusal.entry).strip('`')}"


def _without_secrets(refusal: Refusal, code: list[str]) -> Refusal:
    """The guest's own words could repeat a hidden test's input."""
    is_theirs = any(refusal.line in cell for cell in code)
    return Refusal(refusal.entry, line=refusal.line if is_theirs else "")


def _retest_at_total(
    assignment: Assignment, verdicts: dict[str, Verdict], replay: Replay
) -> list[str]:
    """Give back what the cells below the notebook's total have cost. Returns notes."""
    failed = [
        question
        for question in assignment.questions
        if question.name in verdicts and verdicts[question.name].message
    ]
    notes = []
    if failed and replay.rewind_to_total():
        with suppress(Ungradable):  # out of time, so the first verdicts stand
            for name, verdict in _run_tests(assignment, failed, replay).items():
                if verdict.points <= verdicts[name].points:
                    continue
                if verdicts[name].message == HIDDEN_FAILURE:  # in effect, two guesses
                    notes.append(f"{name} is marked as it stood at the total")
                verdicts[name] = verdict
    return notes


def _run_tests(
    assignment: Assignment,
    questions: list[Question],
    replay: Replay,
    for_author: bool = False,
) -> dict[str, Verdict]:
    verdicts = {question.name: Verdict() for question in questions}
    namespace = None
    # Public tests go first, so that no message can repeat a hidden test's input.
    cases = [(question, case) for question in questions for case in question.cases]
    for question, case in sorted(cases, key=lambda pair: pair[1].hidden):
        verdict = verdicts[question.name]
        if verdict.refusal or (question.all_or_nothing and verdict.message):
            continue
        session = replay.ready()
        if namespace is None or namespace.session is not session:
            namespace = Namespace(assignment, session)
        fault, refusal = run_watched(question, case, namespace, trace=for_author)
        if refusal:
            shown = _without_secrets(refusal, replay.code) if case.hidden else refusal
            verdicts[question.name] = Verdict(0, 0, str(shown)[:MAX_MESSAGE], refusal)
            continue
        if session.stopped:
            fault = f"Your answer {session.stopped}, and was stopped."
            replay.stops.append(f"{question.name} {session.stopped}")
        elif fault is not None and not for_author:
            fault = HIDDEN_FAILURE if case.hidden else f"{fault}\n{case.hint}".strip()
            fault = fault[:MAX_MESSAGE]
        if fault is None:
            verdict.points += case.points
            verdict.visible += 0 if case.hidden else case.points
        else:
            verdict.message = verdict.message or fault
    for question in questions:
        if question.all_or_nothing:
            verdict = verdicts[question.name]
            verdict.points = 0 if verdict.message else question.points
            has_check = not all(case.hidden for case in question.cases)
            verdict.visible = verdict.points if has_check else 0
    return verdicts
