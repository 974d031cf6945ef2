"""The blank master, its short form of question, and the manual's examples."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from unrolled.checks.answers import Trial
from unrolled.cli import main
from unrolled.grading import GradingError
from unrolled.grading.assignment.handout import exercise_notebook
from unrolled.grading.assignment.master import parse_master
from unrolled.grading.kernel.bans import KINDS

MANUAL = (Path(__file__).parents[3] / "docs/assignments.md").read_text("utf-8")


@pytest.fixture
def template(tmp_path):
    assert main(["template", str(tmp_path / "new/quiz.ipynb")]) == 0
    return nbformat.read(tmp_path / "new/quiz.ipynb", 4)


def handout(notebook):
    return exercise_notebook(parse_master(notebook, Path("quiz.ipynb")))


def test_the_template_runs_and_its_handout_keeps_its_secrets(template):
    namespace = {}
    for cell in template.cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    text = "\n".join(cell.source for cell in handout(template).cells)
    assert not re.search(r"x\*\*2|Rubric|hidden|otter|QUESTION|Students|Trial\(2", text)
    assert "may not use automatic differentiation" in text and "_Type your" in text


def test_the_template_is_assigned_and_marked_as_it_stands(new_course):
    course = new_course()
    course.master.unlink()
    assert main(["template", str(course.master)]) == 0
    assert main(["assign", str(course.master), "--out", str(course.out / "a")]) == 0
    course.handout = (course.out / "a/quiz.ipynb").read_text("utf-8")
    start = "def cube_backward(x, dy):\n    from unrolled.checks.answers import Trial\n"
    course.hand_in("ann.ipynb", cube_backward=f"{start}    return 3 * x * x * dy")
    nudged = f"{start}    return Trial(0).slope(lambda x: x**3 * dy, x)"
    course.hand_in("ned.ipynb", cube_backward=nudged)
    rows = course.grade("--jobs", 1)
    assert (rows["ann"]["q1"], rows["ned"]["q1"]) == ("2", "0")
    assert "q1 refused for using finite differences" in rows["ned"]["status"]
    assert "refused" not in rows["ann"]["status"]


def test_the_template_overwrites_nothing_and_is_a_notebook(tmp_path, capsys):
    path = tmp_path / "quiz.ipynb"
    path.write_text("mine")
    assert main(["template", str(path)]) == 1 and path.read_text() == "mine"
    assert main(["template", str(tmp_path / "quiz")]) == 1
    assert re.search("(?s)was kept.*must end in .ipynb", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("**Solution.** By", "Solution: by", "d1 has no solution"),
        ("# BEGIN SOLUTION", "# BEGIN SOLUTON", "q1 has no solution"),
        ("def test_q1_hidden", "def check", "the cell that starts '# HIDDEN'"),
        ("# QUESTION\nname: d1", "# QUESTON\nname: d1", "is neither a test"),
        ("name: d1", "name: q1", "a name of its own"),
        ("name: d1", "nme: d1", "needs a `name:`"),
    ],
)
def test_a_cell_in_doubt_is_not_handed_out(template, old, new, cause):
    for cell in template.cells:
        cell.source = cell.source.replace(old, new)
    with pytest.raises(GradingError, match=re.escape(cause)):
        handout(template)


def test_neither_an_unmarked_answer_nor_a_stray_rubric_is_handed_out(template):
    title, imports, prompt, answer, public, _, derivation, rubric = template.cells
    derivation.source = f"## A heading first\n\n{derivation.source}"
    template.cells = [title, imports, derivation, rubric, prompt, answer, public]
    with pytest.raises(GradingError, match="students would see it"):
        handout(template)
    answer.source = answer.source.replace("SOLUTION", "")
    template.cells = [prompt, answer, rubric, public]
    with pytest.raises(GradingError, match="no code marked"):
        handout(template)


def test_windows_line_endings_change_no_question(template):
    def questions():
        found = parse_master(template, Path("quiz.ipynb")).assignment.questions
        return [(*q[:5], q.prompt.split(), q.rule) for q in found]

    usual = questions()
    for cell in template.cells:
        cell.source = cell.source.replace("\n", "\r\n")
    assert questions() == usual


def test_both_forms_mix_and_text_may_follow_a_question(template):
    template.cells[2].attachments = {"a.png": {"image/png": "AAAA"}}
    template.cells += [
        new_raw_cell("# BEGIN QUESTION\nname: d2\npoints: 1\nmanual: true"),
        new_markdown_cell("## d2"),
        new_raw_cell("# END QUESTION"),
        new_raw_cell("# QUESTION\nname: q2\npoints: 4"),
        new_code_cell("answer = 42  # SOLUTION"),
        new_code_cell("def test(answer):\n    assert answer % 6 == 0"),
        new_raw_cell("# END QUESTION"),
        new_markdown_cell("Good luck."),
    ]
    questions = parse_master(template, Path("quiz.ipynb")).assignment.questions
    found = [(q.name, q.points, q.by_hand, len(q.cases)) for q in questions]
    assert found == [("q1", 2, 0, 2), ("d1", 3, 1, 0), ("d2", 1, 1, 0), ("q2", 4, 0, 1)]
    cells = handout(template).cells
    assert cells[-3].source == "Good luck." and any("attachments" in c for c in cells)


def test_the_manual_s_examples_run_and_fail_as_they_say():
    namespace = {}
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    assert len(examples) >= 6
    for example in examples:
        code, _, message = example.partition("\n# fails: ")
        if not message:
            exec(code, namespace)
            continue
        passing, _, failing = code.rpartition("\n")
        exec(passing, namespace)
        with pytest.raises(AssertionError, match=re.escape(message.strip())):
            exec(failing, namespace)


def test_the_manual_has_every_helper_and_every_kind():
    headings = "\n".join(re.findall(r"^### .*", MANUAL, re.M))
    for name in [*vars(Trial), *vars(Trial(0))]:
        assert name.startswith("_") or f"`{name}" in headings
    assert all(f"| `{kind}` |" in MANUAL for kind in KINDS)
