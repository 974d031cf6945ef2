"""Each set's rules refuse real shortcuts, and no right answer."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from unrolled.grading.learner import require_honest

SHORTCUTS = tomllib.loads(Path(__file__).with_name("shortcuts.toml").read_text("utf-8"))
TOOLS = """import torch
from unrolled.checks.answers import Trial
slope = Trial(0).slope
def autograd(loss, *arrays):
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    return tuple(g.numpy() for g in torch.autograd.grad(loss(*tensors).sum(), tensors))
"""


def run_watched(exercise, case, notebook):
    defined = {}
    exec(case.source, defined)
    given = exercise.master.assignment.definitions
    with np.errstate(all="ignore"):
        require_honest(defined.popitem()[1], exercise.rule, given, notebook)


def test_no_right_answer_is_refused(master, name, exercise_called):
    for question in master.assignment.questions:
        if question.rule.entries:
            exercise = exercise_called(name, question.name)
            for answer in (exercise.solution, exercise.right):
                for case in exercise.cases:
                    run_watched(exercise, case, exercise.notebook(answer))


@pytest.mark.parametrize(
    ("set_name", "question"), [(s, q) for s in SHORTCUTS for q in SHORTCUTS[s]]
)
def test_a_shortcut_passes_the_tests_and_is_refused(
    exercise_called, set_name, question
):
    exercise = exercise_called(set_name, question)
    notebook = exercise.notebook(TOOLS + SHORTCUTS[set_name][question])
    assert exercise.objections(notebook) == (None, None)
    for case in exercise.cases:
        with pytest.raises(
            AssertionError, match=r"^Refused: this question may not use"
        ):
            run_watched(exercise, case, notebook)


def test_every_set_with_a_rule_has_a_shortcut_here(master, name):
    has_rules = any(question.rule.entries for question in master.assignment.questions)
    assert has_rules == (name in SHORTCUTS)
