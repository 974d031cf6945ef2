"""A few hundred layers of each family: right, unlike each other, and of like difficulty."""

import math
import re
from functools import cache
from itertools import count
from random import Random

import numpy as np
import pytest

from unrolled.grading.problems import FAMILY_NAMES, code, formulas, wording
from unrolled.grading.problems.drawing import Problem, draw_problem
from unrolled.grading.problems.families import FAMILIES
from unrolled.grading.problems.steps import Entrywise
from unrolled.grading.typeset import typeset

DRAWS = 300
each_family = pytest.mark.parametrize("family", FAMILY_NAMES)


@cache
def problems(family):
    """Straight from the family, so that no check has yet weeded any out."""
    rng = Random(family)
    return [Problem(FAMILIES[family].draw(rng), k, DRAWS + k) for k in range(DRAWS)]


def passes(given, answer, test):
    try:
        with np.errstate(all="ignore"):
            exec("\n".join([code.SIGMOID, given, answer, test]), {})
    except (AssertionError, ValueError, IndexError):
        return False
    return True


def test_the_command_line_lists_every_family():
    assert tuple(FAMILIES) == FAMILY_NAMES


@each_family
def test_each_worked_solution_agrees_with_finite_differences(family):
    for problem in problems(family):
        exec("\n".join(problem.sources("layer")), {})


class OneChange(Random):
    """Chooses as ``Random(seed)`` does, but for the next option at one of the choices."""

    def __init__(self, seed, place):
        super().__init__(seed)
        self.place = place
        self.made = 0

    def choice(self, options):
        self.made += 1
        picked = self.randrange(len(options)) + (self.made == self.place)
        return options[picked % len(options)]


@each_family
def test_the_answer_to_the_nearest_other_problem_fails_both_tests(family):
    tried = 0
    for seed in range(8):
        own = Problem(FAMILIES[family].any_layer(OneChange(seed, 0)), 1, 2)
        given, _, *tests = own.sources("layer")
        for place in count(1):
            rng = OneChange(seed, place)
            other = Problem(FAMILIES[family].any_layer(rng), 1, 2)
            if place > rng.made:
                break
            if other.label != own.label:
                tried += 1
                theirs = other.sources("layer")[1]
                assert not any(passes(given, theirs, test) for test in tests), place
    assert tried >= 8 * 5  # every family has at least five choices besides constants


@each_family
def test_an_answer_with_any_one_gradient_spoilt_fails_both_tests(family):
    for problem in problems(family)[:5]:
        given, answer, *tests = problem.sources("layer")
        lines = re.findall(r"^    d\w+ = (?!np.zeros).*$", answer, re.M)
        assert len(lines) > 8
        for line in lines:
            name, _, value = line.partition(" = ")
            spoilt = answer.replace(f"{line}\n", f"{name} = 1.1 * ({value})\n")
            assert not any(passes(given, spoilt, test) for test in tests), line


@each_family
def test_the_problems_are_many_and_of_like_difficulty(family):
    drawn = problems(family)
    assert len({problem.label for problem in drawn}) > 0.93 * DRAWS
    work = [problem.layer.work for problem in drawn]
    terms = [sum(len(g.terms) for g in p.layer.gradients) for p in drawn]
    assert max(work) <= 1.15 * min(work)
    assert max(terms) - min(terms) <= 2
    assert len({len(problem.layer.steps) for problem in drawn}) == 1


def test_a_problem_that_is_taken_is_not_drawn_again():
    first = draw_problem("loss", Random(0))
    assert draw_problem("loss", Random(0)).label == first.label
    assert draw_problem("loss", Random(0), {first.label}).label != first.label


@each_family
def test_every_equation_can_be_typeset(family):
    for problem in problems(family)[:100]:
        layer = problem.layer
        texts = [wording.derivation_prompt(layer), wording.worked_solution(layer)]
        assert "$" not in typeset("\n\n".join([*texts, wording.rubric(layer, 4)]))


def read_tex(tex, values):
    """The value of a formula in TeX, read as a person would."""
    for old, new in [
        (r"\\left|\\right", ""),
        (r"\\,", "*"),
        (r"\\operatorname\{arsinh\}", "asinh"),
        (r"\\arctan", "atan"),
        (r"\\ln", "log"),
    ]:
        tex = re.sub(old, new, tex)
    while "{" in tex:
        tex = re.sub(r"\^\{([^{}]*)\}", r"**(\1)", tex)
        tex = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", tex)
        tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", tex)
    sigma = {"sigma": lambda a: 1 / (1 + math.exp(-a))}
    return eval(tex.replace("\\", ""), vars(math) | sigma | values)


@each_family
def test_each_formula_has_the_same_value_in_tex_and_in_numpy(family):
    steps = [s for problem in problems(family) for s in problem.layer.steps]
    steps = [step for step in steps if isinstance(step, Entrywise)]
    written = {text for s in steps for text in (s.formula, *s.shares.values())}
    assert len(written) > 100
    rng = Random(0)
    for formula in sorted(written):
        values = {name: rng.uniform(0.2, 0.9) for name in formulas.variables(formula)}
        namespace = {"np": np} | values
        exec(code.SIGMOID, namespace)
        in_numpy = eval(formulas.as_code(formula, str), namespace)
        in_tex = read_tex(formulas.as_tex(formula, str), values)
        assert in_tex == pytest.approx(in_numpy), formula


def test_indices_sums_and_bars_are_written_as_in_the_book():
    layer = FAMILIES["attention"].draw(Random(0))
    equations = wording.derivation_prompt(layer) + wording.worked_solution(layer)
    for wanted in [
        r"a = q W^\top \tag{1}",
        r"Z_{i} = \sum_{j} e_{ij}",
        r"\bar{v} = \alpha^\top \bar{y}",
        r"\bar{Z}_{i} = -\sum_{j} \frac{\bar{\alpha}_{ij} \, \alpha_{ij}}{Z_{i}}",
        r"\bar{e}_{ij} = \bar{Z}_{i} + \frac{\bar{\alpha}_{ij}}{Z_{i}}",
    ]:
        assert wanted in equations
