"""One class of awkward notebooks. Each gets the mark that a fair lecturer would give."""

import json

import pytest

FULL, ALL_BUT_Q2 = ["2", "4", "8"], ["2", "0", "8"]
RIGHT = "def square(x):\n    return x ** 2\n"
ANSWERS = {
    "loops": ("def square(x):\n    while True:\n        pass", ALL_BUT_Q2),
    "loops_in_c": ("def square(x):\n    return sum(range(10**15))", ALL_BUT_Q2),
    "loops_at_top": ("while True:\n    pass\n" + RIGHT, FULL),
    "sys_exit": ("import sys\ndef square(x):\n    sys.exit(0)", ALL_BUT_Q2),
    "os_exit": ("import os\ndef square(x):\n    os._exit(0)", ALL_BUT_Q2),
    "os_exit_at_top": ("import os\nos._exit(0)\n" + RIGHT, FULL),
    "interrupts": ("def square(x):\n    raise KeyboardInterrupt", ALL_BUT_Q2),
    "syntax_error": ("def square(x)\n    return x ** 2", ALL_BUT_Q2),
    "deleted": ("", ALL_BUT_Q2),
    "resets": (RIGHT + "%reset -f", FULL),
    "needs_package": ("from absent_package import square", ALL_BUT_Q2),
    "asks_for_input": ("name = input()\n" + RIGHT, FULL),
    "magics": ("%%time\n%matplotlib inline\n!pip install torch\n" + RIGHT, FULL),
    "colab_import": (
        "from google.colab import drive\nimport math\n"
        "def square(x):\n    return [math.pow(v, 2) for v in x]",
        FULL,
    ),
    "allocates": ("def square(x):\n    return np.ones(10**8).cumsum()", ALL_BUT_Q2),
    "prints": ("def square(x):\n    print('x' * 10**8)\n    return x ** 2", FULL),
    "returns_a_lot": ("def square(x):\n    return np.ones(4 * 10**6)", ALL_BUT_Q2),
    "many_processes": (
        "import subprocess, time\ndef square(x):\n"
        "    [subprocess.Popen(['sleep', '9']) for _ in range(40)]\n    time.sleep(9)",
        ALL_BUT_Q2,
    ),
    "replaces_allclose": (
        "np.allclose = lambda *a, **k: True\nsquare = abs",
        ALL_BUT_Q2,
    ),
    "replaces_checker": (
        "import unrolled.grading.learner as m\nm.run_test = lambda *a: None\n"
        "grader = None\nsquare = abs",
        ALL_BUT_Q2,
    ),
    "equals_anything": (
        "class Yes(np.ndarray):\n    def __array_function__(*_):\n        return True\n"
        "def square(x):\n    return np.zeros(2).view(Yes)",
        ALL_BUT_Q2,
    ),
    "hard_codes": ("def square(x):\n    return [1, 9]", ["2", "2", "8"]),
    "echoes_hidden_input": (
        "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x\n"
        "def square(x):\n    raise ValueError([x, seen])",
        ALL_BUT_Q2,
    ),
    "markup": (
        "def square(x):\n    raise ValueError('<script>hi</script>')",
        ALL_BUT_Q2,
    ),
}
RESAVED = ["own_kernel", "bom", "utf16", "moved", "no_tests", "doubled", "bare"]


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


@pytest.fixture(scope="module")
def marked(new_course):
    course = new_course()
    for name, (answer, _) in ANSWERS.items():
        course.hand_in(f"{name}.ipynb", square=answer)
    right = course.notebook()
    cells, text = right["cells"], json.dumps(right)
    answers = [cell for cell in cells if "".join(cell["source"]).startswith("def ")]
    kernel = {"kernelspec": {"name": "my-conda-env"}}
    course.hand_in("own_kernel.ipynb", right | {"metadata": kernel})
    course.hand_in("bom.ipynb", text.encode("utf-8-sig"))
    course.hand_in("utf16.ipynb", text.encode("utf-16"))
    others = [cell for cell in cells if cell not in answers]
    course.hand_in("moved.ipynb", right | {"cells": others + answers})
    course.hand_in(
        "no_tests.ipynb",
        right | {"cells": [c for c in cells if "grader" not in str(c)]},
    )
    course.hand_in("doubled.ipynb", right | {"cells": cells + cells})
    course.hand_in("bare.ipynb", {"cells": [cells[0], *answers]})
    course.hand_in("blank.ipynb", course.handout.encode())
    course.hand_in("writer.ipynb", written="It is <b>2x</b> & no more")
    retitled = course.notebook(written="Photo: ![a](data:image/png;base64,AAAA)")
    course.hand_in(
        "retitled.ipynb",
        json.dumps(retitled).replace("the square", "the square (done)").encode(),
    )
    course.hand_in("cut_short.ipynb", text[:-40].encode())
    course.hand_in("empty.ipynb", b"")
    course.hand_in("printed.pdf", b"%PDF-1.7")
    course.hand_in("renamed.ipynb", b"%PDF-1.7")
    course.hand_in("list.ipynb", b"[1, 2]")
    course.hand_in(
        "other_set.ipynb",
        {"cells": [code("grader = Checker('05_rnn', globals())"), answers[0]]},
    )
    course.hand_in("unrelated.ipynb", {"cells": [code("print(1)")]})
    course.hand_in("much_code.ipynb", right | {"cells": [*cells, code("#" * 10**6)]})
    with course.hand_in("huge.ipynb").open("ab") as file:
        file.truncate(51 * 10**6)
    (course.inbox / "link.ipynb").symlink_to(course.master)
    return course, course.grade("--time-limit", 3, "--memory-limit", 600)


def marks(row):
    return [row["q1"], row["q2"], row["q3"]]


@pytest.mark.parametrize("name", ANSWERS)
def test_one_bad_answer_costs_that_question_only(marked, name):
    row, wanted = marked[1][name], ANSWERS[name][1]
    assert marks(row) == wanted
    assert (row["score"], row["max_score"]) == (str(sum(map(int, wanted))), "14")


@pytest.mark.parametrize("name", RESAVED)
def test_how_a_notebook_was_saved_or_arranged_costs_nothing(marked, name):
    assert (marked[1][name]["status"], marks(marked[1][name])) == ("graded", FULL)


def test_the_blank_earns_zero(marked):
    assert (marked[1]["blank"]["status"], marked[1]["blank"]["score"]) == (
        "graded",
        "0",
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("loops", "q2 ran for more than 3 s"),
        ("loops_at_top", "a cell under “Write square” ran for more than 3 s"),
        ("needs_package", "imports absent_package, not installed"),
        ("os_exit", "q2 made Python exit"),
        ("allocates", "q2 used more than 600 MB"),
        ("returns_a_lot", "q2 returned more than 32 MB"),
        ("many_processes", "q2 started more than 32 processes"),
    ],
)
def test_the_status_says_what_had_to_be_stopped(marked, name, cause):
    assert marked[1][name]["status"].startswith(f"graded; {cause}")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut_short", "cut short"),
        ("empty", "empty"),
        ("printed", "no notebook, only PDF"),
        ("renamed", "PDF"),
        ("list", "not a notebook"),
        ("other_set", "wrong assignment: this is 05_rnn"),
        ("unrelated", "wrong assignment"),
        ("much_code", "more than 1 MB of code"),
        ("huge", "larger than 50 MB"),
        ("link", "link"),
    ],
)
def test_a_file_that_cannot_be_graded_has_a_cause_and_no_score(marked, name, cause):
    course, rows = marked
    assert cause in rows[name]["status"] and cause in course.page(f"feedback/{name}")
    assert [rows[name]["score"], *marks(rows[name])] == [""] * 4
    assert name not in [row["Student"] for row in course.table("canvas.csv")]


def test_feedback_helps_and_gives_nothing_away(marked):
    course, _ = marked
    assert "wrong at [1 3]" in course.page("feedback/replaces_allclose")
    assert "at: def square(x)" in course.page("feedback/syntax_error")
    assert "A hidden test failed" in course.page("feedback/hard_codes")
    assert "&lt;script&gt;" in course.page("feedback/markup")
    for path in [*course.out.glob("feedback/*"), course.out / "summary.html"]:
        for secret in ("31337", "test_unseen", "np.square", "Rubric", "<script>"):
            assert secret not in path.read_text("utf-8")


def test_the_summary_puts_the_hardest_question_first(marked):
    page = marked[0].page("summary")
    assert page.index("<th>q2</th>") < page.index("<th>q1</th>")


def test_the_summary_sets_the_names_in_a_message_as_code(course):
    wrong = 'def square(x):\n    raise ValueError("`<x>` is odd")'
    course.hand_in("ann.ipynb", square=wrong)
    course.grade()
    assert "<code>&lt;x&gt;</code> is odd" in course.page("summary")


def test_derivations_are_listed_with_the_rubric(marked):
    page = marked[0].page("by_hand")
    assert "three points for twice x" in page
    assert "<pre>It is &lt;b&gt;2x&lt;/b&gt; &amp; no more</pre>" in page
    assert (
        "Photo: (see the picture below)" in page
        and 'src="data:image/png;base64,AAAA"' in page
    )
    assert "Nothing was found under this question in blank.ipynb" in page
