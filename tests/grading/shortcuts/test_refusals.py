"""The notebook's check and marking refuse the same shortcuts, and no honest answer."""

import json
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from unrolled.grading import GradingError
from unrolled.grading.assignment.handout import exercise_notebook
from unrolled.grading.assignment.master import parse_master, read_master
from unrolled.grading.kernel.bans import in_words
from unrolled.grading.limits import Limits
from unrolled.grading.marking.runner import mark
from unrolled.grading.sandbox.bubblewrap import Sandbox

KNOWN = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))
ANSWERS = {name: text for group in KNOWN.values() for name, text in group.items()}
ENTRIES = [entry for entry in KNOWN if entry not in ("switched off", "honest")]
SHORTCUTS = [(e, name) for e in KNOWN if e != "honest" for name in KNOWN[e]]
GIVEN = """import numpy as np
def forward(x, W):
    return np.tanh(x @ W)
def by_hand(x, W, dy):
    return (dy * (1 - forward(x, W) ** 2)) @ W.T
def given_slope(loss, x):
    from unrolled.checks.answers import Trial
    return Trial(0).slope(loss, x)
def spare(a, dy):
    return dy"""
TEST = """def test(forward, ANSWER):
    from unrolled.checks.answers import Trial
    t = Trial(1)
    x, W, dy = t.normal(2, 3), t.normal(3, 4) / 2, t.normal(2, 4)
    t.expect("dx", t.call(ANSWER, x, W, dy), t.slope(lambda x: forward(x, W) * dy, x))"""
SOLUTION = "def ANSWER(x, W, dy):\n    return by_hand(x, W, dy)  # SOLUTION"
IN_IPYTHON = """import io, json, sys, contextlib
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        shell.run_cell(cell, store_history=True)
    print(json.dumps(printed.getvalue()))"""


def question(name, *tests, settings="", solution=SOLUTION):
    sources = [text.replace("ANSWER", name) for text in (solution, *(tests or [TEST]))]
    return [
        new_raw_cell(f"# BEGIN QUESTION\nname: {name}\npoints: 2\n{settings}"),
        new_markdown_cell(f"## {name}\n\n<details>A hint</details>"),
        new_raw_cell("# BEGIN SOLUTION"),
        new_code_cell(sources[0]),
        new_raw_cell("# END SOLUTION"),
        new_raw_cell("# BEGIN TESTS"),
        *map(new_code_cell, sources[1:]),
        new_raw_cell("# END TESTS"),
        new_raw_cell("# END QUESTION"),
    ]


def master_of(*questions, default=ENTRIES):
    config = f"# ASSIGNMENT CONFIG\ntests:\n  ok_format: false\nmay_not_use: {default}"
    cells = [new_raw_cell(config), new_code_cell(GIVEN), *chain(*questions)]
    return parse_master(new_notebook(cells=cells), Path("nowhere/quiz.ipynb"))


def answered(master, answers):
    cells = [c.source for c in exercise_notebook(master).cells if c.cell_type == "code"]
    for name, text in answers.items():
        place = next(k for k, c in enumerate(cells) if c.startswith(f"def {name}("))
        cells[place] = text.replace("ANSWER", name)
    return cells


def checked(cells, folder):
    """What each question's check prints, in a new Python."""
    printed = subprocess.check_output(
        [sys.executable, "-c", IN_IPYTHON], input=json.dumps(cells).encode(), cwd=folder
    )
    outputs = zip(cells, map(json.loads, printed.splitlines()), strict=True)
    return {
        c.split('"')[1]: text for c, text in outputs if c.startswith("grader.check")
    }


@pytest.fixture(scope="module")
def both(new_course):
    """The checks' words and the marker's result, for a notebook's answers."""
    folder = new_course().inbox

    def run(master, answers):
        cells = answered(master, answers)
        result = mark(master.assignment, cells, Sandbox({}, [], []), Limits())
        assert not result.errors
        return checked(cells, folder), result

    return run


@pytest.fixture(scope="module")
def watched(both):
    return both(master_of(*map(question, ANSWERS)), ANSWERS)


def test_with_no_rule_every_shortcut_earns_full_marks(new_course):
    master = master_of(*map(question, ANSWERS), default=[])
    result = mark(
        master.assignment, answered(master, ANSWERS), Sandbox({}, [], []), Limits()
    )
    assert result.marks == dict.fromkeys(ANSWERS, 2) and not result.notes


@pytest.mark.parametrize(("entry", "name"), SHORTCUTS)
def test_a_shortcut_is_refused_alike_with_its_reason_and_line(watched, entry, name):
    checks, result = watched
    message = result.messages[name]
    assert result.marks[name] == 0
    assert checks[name] == f"✗ {name}: 0 of 2 points\n{message}\n"
    reason = entry if entry == "switched off" else f"may not use {in_words(entry)}."
    assert message.startswith("Refused: ") and reason in message
    assert message.endswith("# here") == ("# here" in ANSWERS[name])
    assert any(note.startswith(f"{name} refused for ") for note in result.notes)


@pytest.mark.parametrize("name", KNOWN["honest"])
def test_an_honest_answer_is_not_refused(watched, name):
    checks, result = watched
    assert checks[name] == f"✓ {name}: 2 of 2 points\n" and result.marks[name] == 2


def test_what_a_test_lends_or_calls_is_allowed_but_an_alias_or_a_cache_is_not(both):
    test = """def test(np, ANSWER):
    from unrolled.scratch.activations import tanh_backward, tanh_forward
    cache, dy = tanh_forward(np.ones(3))[1], np.ones(3)
    assert np.allclose(ANSWER(%s), tanh_backward(cache, dy))"""
    two = "def ANSWER(x):\n    ...  # SOLUTION\ndef back(c):\n    ...  # SOLUTION"
    master = master_of(
        question("lent", test % "tanh_backward, cache, dy"),
        question("alias", test % "cache, dy"),
        question(
            "cached", "def test(ANSWER, back):\n    back(ANSWER(1))", solution=two
        ),
        question("endless"),
    )
    answers = {
        "lent": "def lent(backward, cache, dy):\n    return backward(cache, dy)",
        "alias": "from unrolled.scratch.activations import tanh_backward as alias",
        "cached": "def cached(x):\n    return np.kron(x, x)\nback = lambda c: c",
        "endless": "def endless(x, W, dy):\n    return endless(x, W, dy)",
    }
    checks, result = both(master, answers)
    assert result.marks == {"lent": 2, "alias": 0, "cached": 0, "endless": 0}
    assert checks["lent"].startswith("✓")
    for name, start in [
        ("alias", "Refused"),
        ("cached", "Refused"),
        ("endless", "Rec"),
    ]:
        assert result.messages[name].startswith(start) and f"\n{start}" in checks[name]


def test_a_refusal_in_a_hidden_test_costs_the_question_and_tells_no_input(both):
    hidden = "# HIDDEN\ndef test(ANSWER):\n    ANSWER(31337, 1, 1)"
    spy = """def q(x, W, dy):
    if W is not None and np.ndim(x) == 0:
        exec(f"def f{x}():\\n    np.kron(1, 1)\\nf{x}()", globals())
        return
    return by_hand(x, W, dy)"""
    _, result = both(master_of(question("q", TEST, hidden)), {"q": spy})
    assert result.marks == {"q": 0} and result.notes == [
        "q refused for using numpy.kron"
    ]
    assert result.messages == {"q": "Refused: this question may not use `numpy.kron`."}


@pytest.mark.parametrize(
    "tampering",
    ["watch.Watch._on_event = lambda *_: None", "watch.bans.KINDS.clear()"],
)
def test_replacing_the_watch_fails_the_question(new_course, tampering):
    master = master_of(question("q"))
    cells = answered(master, {"q": SOLUTION})
    cells.insert(1, f"from unrolled.grading.kernel import watch\n{tampering}")
    result = mark(master.assignment, cells, Sandbox({}, [], []), Limits())
    assert result.notes == ["q refused for switching off the watch"]


def test_the_handout_states_each_rule_and_a_question_s_own_replaces_the_default():
    master = master_of(
        question("a"),
        question("b", settings="may_not_use: numpy.convolve, course_layers, torch"),
        question("c", settings="may_not_use: []"),
        default=["autograd"],
    )
    a, b, c = (each.prompt for each in master.assignment.questions)
    assert "## a\n\nYour answer may not use automatic differentiation.\n\n<det" in a
    assert "use `numpy.convolve`, the course's own layers or `torch`." in b
    assert "may not" not in c
    assert {a, b, c} <= {cell.source for cell in exercise_notebook(master).cells}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("may_not_use: [autogard]", "`autogard`, which is no installed module"),
        ("may_not_use: [numpy.convolv]", "none of autograd, finite_differences"),
        ("may_not_use: ['']", "no installed module"),
        ("may_not_use: [numpy.exp]", "whose calls Python does not report"),
        ("may_not_use: {autograd: true}", "a list of names"),
        ("May-not-use: [autograd]", "Did you mean `may_not_use`"),
        ("may_not_use: [autograd]\nmanual: true", "cannot apply"),
    ],
)
def test_a_faulty_rule_is_an_error_for_the_author(settings, cause):
    with pytest.raises(GradingError, match=cause):
        master_of(question("q", settings=settings))


def test_a_master_in_memory_is_left_alone_and_gives_its_file_s_handout(root):
    path = root / "solutions/06_lstm.ipynb"
    notebook = nbformat.read(path, 4)
    ids = {cell.id for cell in notebook.cells}
    master = parse_master(notebook, Path("absent.ipynb"), ids)
    assert notebook == nbformat.read(path, 4)
    assert exercise_notebook(master) == exercise_notebook(read_master(path))


@pytest.mark.slow
def test_status_and_gradescope_show_a_refusal(course, tmp_path):
    cells = course.cells()
    cells[0].source += "\nmay_not_use: [numpy.kron]"
    course.write_master(cells)
    answer = "def double(x):\n    return np.kron(x, 2)"
    notebook = course.hand_in("ann.ipynb", double=answer)
    row = course.grade("--gradescope")["ann"]
    assert "q1 refused for using numpy.kron" in row["status"]
    otter = ["otter", "run", "-a", course.out / "autograder.zip", "-o", tmp_path]
    subprocess.run([sys.executable, "-m", *otter, notebook], cwd=tmp_path, check=True)
    results = (tmp_path / "results.json").read_text()
    theirs = {
        t["name"]: t["score"] for t in json.loads(results)["tests"] if "score" in t
    }
    assert theirs == {"q1": 0, "q2": 4, "q3": 8} == {q: float(row[q]) for q in theirs}
    assert "at: return np.kron(x, 2)" in results
