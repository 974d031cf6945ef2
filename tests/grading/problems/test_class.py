"""Setting a class its problems, and marking them, through the commands."""

import csv
import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_raw_cell

from unrolled.cli import main
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.scheme import as_set
from unrolled.grading.problems.papers import ANOTHERS, THEIR_OWN

SECRET = "a long enough secret"
HEADINGS = "Name,Student ID,Email"
ANN = "Ann Lee,101,ann@example.org"
CLASS = [ANN, "Bo Lind,102,", "Cy Roy,103,", "Wang Wei,104,", "Wang Wei,105,"]
BY_DIFFERENCES = """def loss_backward(params, cache, dy):
    from unrolled.checks.finite_differences import numerical_gradient
    x, t = cache[0].copy(), cache[1]
    params = {key: value.copy() for key, value in params.items()}
    loss = lambda: (loss_forward(params, x, t)[0] * dy).sum()
    grads = {key: numerical_gradient(loss, params[key]) for key in params}
    return grads, numerical_gradient(loss, x)"""


def roster(folder, rows, headings=HEADINGS):
    path = folder / "roster.csv"
    path.write_text("\n".join([headings, *rows]), "utf-8")
    return path


def assign(out, rows, assignment="loss", secret=SECRET):
    listed = roster(out.parent, rows)
    words = ["assign", assignment, "--roster", listed, "--secret", secret, "--out", out]
    return main(list(map(str, words)))


def notebooks(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def answer_in(path):
    cells = nbformat.read(path, 4).cells
    return next(
        cell.source for cell in cells if cell.source.startswith("def loss_back")
    )


def hand_in(homework, file, path, answer=None):
    """The student's notebook, with their own worked answer unless another is given."""
    notebook = nbformat.read(homework / "students" / file, 4)
    for cell in notebook.cells:
        if cell.source.startswith("def loss_backward"):
            cell.source = answer or answer_in(homework / "private/solutions" / file)
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def grade(homework, folder, *options):
    words = ["grade", homework, folder / "in", "--out", folder / "marks", *options]
    assert main(list(map(str, words))) == 0
    with (folder / "marks/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    out = tmp_path_factory.mktemp("set") / "hw"
    assert assign(out, CLASS) == 0
    return out


@pytest.fixture(scope="module")
def marked(homework, new_course):
    folder = new_course().inbox.parent
    inbox = folder / "in"
    anns = answer_in(homework / "private/solutions/Ann_Lee.ipynb")
    hand_in(homework, "Ann_Lee.ipynb", inbox / "101.ipynb")
    hand_in(homework, "Bo_Lind.ipynb", inbox / "102.ipynb", anns)
    hand_in(homework, "Ann_Lee.ipynb", inbox / "103.ipynb")
    hand_in(homework, "Wang_Wei_104.ipynb", inbox / "104.ipynb", BY_DIFFERENCES)
    hand_in(homework, "Wang_Wei_105.ipynb", inbox / "homework.ipynb")
    # Another export of the class: other columns, in another order.
    rows = [",".join(row.split(",")[1::-1]) for row in reversed(CLASS)]
    listed = roster(folder, rows, "ID number,Full name")
    return folder, grade(homework, folder, "--roster", listed)


def test_students_get_different_problems_and_nothing_secret(homework):
    given = notebooks(homework / "students")
    assert sorted(given) == [
        f"{name}.ipynb"
        for name in ("Ann_Lee", "Bo_Lind", "Cy_Roy", "Wang_Wei_104", "Wang_Wei_105")
    ]
    assert len({re.search(rb"Problem \w+", data)[0] for data in given.values()}) == 5
    for name, data in given.items():
        solved = (homework / "private/solutions" / name).read_bytes()
        for secret in (b"dgamma =", b"**Solution.", b"**Rubric."):
            assert secret in solved and secret not in data
        assert b"test_loss_hidden" not in data and b"ann@" not in data
    assert SECRET not in (homework / "private/problems.json").read_text()


def test_only_ones_own_answer_earns_the_points(marked):
    _, rows = marked
    points = {name: row["loss_code"] for name, row in rows.items()}
    assert points == {
        "Ann Lee": "6",
        "Bo Lind": "0",  # Ann's answer, in his own notebook
        "Cy Roy": "0",  # Ann's whole notebook
        "Wang Wei (104)": "0",
        "Wang Wei (105)": "",
        "homework": "",
    }
    assert [name for name, row in rows.items() if ANOTHERS in row["status"]] == [
        "Cy Roy"
    ]
    assert "finite differences" in rows["Wang Wei (104)"]["status"]


def test_the_set_up_cell_is_not_the_students_work_and_nobody_is_a_copier(marked):
    assert "Set-up" not in (marked[0] / "marks/by_hand.html").read_text("utf-8")
    assert "Nothing stood out" in (marked[0] / "marks/summary.html").read_text("utf-8")


def test_a_file_is_marked_once_it_has_an_owner(homework, marked, tmp_path):
    shutil.copytree(marked[0], tmp_path, dirs_exist_ok=True)
    sheet = tmp_path / "marks/grades.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"\nhomework,", b"\n105,"))
    rows = grade(homework, tmp_path)
    assert rows["Wang Wei (105)"]["loss_code"] == "6" and "homework" not in rows


def test_the_marker_sees_each_students_own_worked_solution(homework, marked):
    book = Gradebook(marked[0] / "marks")
    derivation = book.scheme.questions[0]
    assert derivation.rubric == THEIR_OWN
    for entry in book.entries:
        if entry.student in ("Ann Lee", "Bo Lind"):
            file = entry.student.replace(" ", "_") + ".ipynb"
            cells = nbformat.read(homework / "private/solutions" / file, 4).cells
            worked = next(c.source for c in cells if c.source.startswith("**Solution"))
            assert worked in as_set(derivation, book.results.load(entry.key)).rubric
    assert "dgamma =" not in (marked[0] / "marks/feedback/Bo_Lind.html").read_text()


def test_two_who_took_each_others_are_mended_by_swapping_masters(
    homework, marked, tmp_path
):
    out = shutil.copytree(homework, tmp_path / "hw")
    shutil.copytree(marked[0] / "in", tmp_path / "in")
    for own, other in [("Ann_Lee", "Cy_Roy"), ("Cy_Roy", "Ann_Lee")]:
        masters = "private/masters/{}.ipynb"
        shutil.copy(homework / masters.format(other), out / masters.format(own))
    rows = grade(out, tmp_path)
    assert (rows["Cy Roy"]["loss_code"], rows["Cy Roy"]["status"]) == ("6", "graded")
    assert rows["Ann Lee"]["loss_code"] == "0"


def test_the_roster_s_order_changes_nothing_and_the_secret_does(homework, tmp_path):
    assert assign(tmp_path / "same", CLASS[::-1]) == 0
    assert notebooks(tmp_path / "same/students") == notebooks(homework / "students")
    assert assign(tmp_path / "other", [ANN], secret=SECRET + "!") == 0
    (theirs,) = notebooks(tmp_path / "other/students").values()
    assert theirs != notebooks(homework / "students")["Ann_Lee.ipynb"]


def test_a_late_enrolment_changes_nobody_elses_problem(homework, tmp_path):
    out = shutil.copytree(homework, tmp_path / "hw")
    assert assign(out, ["=Al <b>$x$</b>,100,", *CLASS[1:]]) == 0
    given = notebooks(out / "students")
    newcomer = json.loads(given.pop("Al_b_x_b.ipynb"))
    assert given == notebooks(homework / "students")
    assert "<b>" not in str(newcomer) and "&#36;x&#36;" in str(newcomer)
    assert "'=Al" in (out / "private/mailing.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"secret": "short"}, "at least 12 characters"),
        ({"secret": SECRET + "!"}, "another secret"),
        ({"assignment": "cell"}, "another family or master"),
        ({"assignment": "06_lstm"}, "has no `# PROBLEM` cell"),
        ({"rows": ["Di Fox,,", "DI FOX,,"]}, "cannot be told apart"),
        ({"rows": [f"S{k},{k}," for k in range(2001)]}, "2,000 students at most"),
    ],
)
def test_a_mistaken_command_changes_nothing(homework, tmp_path, capsys, options, cause):
    out = shutil.copytree(homework, tmp_path / "hw")
    assert assign(out, **{"rows": ["Di Fox,106,"]} | options) == 1
    assert cause in capsys.readouterr().err
    assert notebooks(out / "students") == notebooks(homework / "students")


def test_a_master_mixes_problems_with_questions_of_its_own(course, capsys):
    cells = course.cells()
    cells.insert(2, new_raw_cell("# PROBLEM\nfamily: loss\ncode_points: 1.5"))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.master)
    assert course.run(source=course.hand_in("x.ipynb")) == 1
    assert "--roster and --secret" in capsys.readouterr().err
    (course.inbox / "x.ipynb").unlink()
    out = course.master.with_name("hw")
    assert assign(out, [ANN], course.master) == 0
    shutil.copy(out / "private/solutions/Ann_Lee.ipynb", course.inbox)
    row = grade(out, out.parent)["Ann Lee"]  # the folder knows its class
    assert (row["loss_code"], row["q3"], row["score"]) == ("1.5", "8", "15.5")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "write a line such as"),
        ("family: gru", "the families are cell,"),
        ("family: cell\npoints: 3", "The other settings are"),
        ("family: cell\nname: my cell", "small letters"),
        ("family: cell\ncode_points: six", "a number above 0"),
    ],
)
def test_a_mistyped_place_is_explained(tmp_path, capsys, settings, cause):
    master = tmp_path / "quiz.ipynb"
    cells = [new_raw_cell(f"# PROBLEM\n{settings}")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), master)
    assert assign(tmp_path / "hw", [ANN], master) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "hw").exists()


def test_a_practice_problem_checks_itself_and_never_replaces_work(tmp_path, capsys):
    words = ["problem", "pooling", "17", "--out", str(tmp_path)]
    assert main(words) == 0
    for name, total in [("pooling_17", 0), ("pooling_17_solution", 6)]:
        cells = nbformat.read(tmp_path / f"{name}.ipynb", 4).cells
        namespace = {}
        for cell in cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
        assert f"Total: {total} of 6 points." in capsys.readouterr().out
    (tmp_path / "pooling_17.ipynb").write_text("my work")
    assert main(words) == 1
    assert (tmp_path / "pooling_17.ipynb").read_text() == "my work"
