import json
import random
import re
import tomllib
from pathlib import Path

import pytest

from unrolled.grading import GradingError
from unrolled.grading.copies.fingerprints import runs_of
from unrolled.grading.copies.pieces import MAX_CHARACTERS, Piece, Sources
from unrolled.grading.copies.section import summary_section
from unrolled.grading.marking.runner import Result

ROOT = Path(__file__).parents[3]
ANSWERS = tomllib.loads((ROOT / "tests/exercises/answers/06_lstm.toml").read_text())
OTHER = [question["right"].strip() for question in ANSWERS.values()]
ORIGINAL = """def checkpointed_gradient(forward, backward, params, x, dy, piece):
    marks, state = {}, None  # where each piece starts, and how
    for start in range(0, x.shape[1], piece):
        marks[start] = state
        _, state, _ = forward(params, x[:, start:start + piece], state)
    total = {k: np.zeros_like(v) for k, v in params.items()}; dx = np.zeros_like(x)
    back = None
    for start in sorted(marks, reverse=True):
        cache = forward(params, x[:, start:start + piece], marks[start])[2]
        part, dx[:, start:start + piece], back = backward(params, cache, dy[:, start:start + piece], back)
        for k in total:
            total[k] += 1.0 * part[k]
    return total, dx"""
DISGUISED = '''def checkpointed_gradient(forward, backward, params, x, dy, piece):
    """All my own work."""
    (saved, s) = ({}, None)
    for t0 in range(0, x.shape[1], piece):
        saved[t0] = s  # remember it

        a, s, a = forward(
            params,
            x[:, t0 : t0 + piece],
            s,
        )
    G = {n: numpy.zeros_like(w) for n, w in params.items()}
    gx = numpy.zeros_like(x)
    ds = None
    for t0 in sorted(saved, reverse=True):
        tape = forward(params, x[:, t0 : t0 + piece], saved[t0])[2]
        g, gx[:, t0 : t0 + piece], ds = \\
            backward(params, tape, dy[:, t0 : t0 + piece], ds)
        for n in G:
            G[n] += 1 * g[n]
    return (G, gx)'''
PROOF = (
    "Each step adds less than one to the size, because both the input gate and the "
    r"candidate are squashed, so $|c_t| \le \frac{1}{1-F}$ follows from summing a "
    "geometric series, while a coupled cell merely averages and can never count."
)
CHINESE = (
    "每一步最多增加一，因为输入门和候选值都被压缩，"
    "所以对等比数列求和就得到上界，而耦合的单元只能求平均。"
)
PAIR = [("ann; bob", "each other")]


def unrelated(seed, lines=8):
    """A function that nobody else has."""
    chance = random.Random(seed)
    body = "".join(
        f"\n    f = f {chance.choice('+-*/')} {chance.randrange(10**6)} * share"
        for _ in range(lines)
    )
    return f"def reach(f, share):{body}"


def solved(room):
    return [piece.text for piece in room.sources.solution if piece.is_code]


def prints(code):
    return runs_of(code, True)[0].prints


def test_names_comments_and_layout_change_no_fingerprint():
    assert len(prints(ORIGINAL)) > 100
    assert prints(DISGUISED) == prints(ORIGINAL)
    assert prints("y = a @b + c @d - e * 'k'") == prints('y = a @ b + c @ d - e * "k"')


@pytest.mark.parametrize("change", [("1 - f", "1 - g"), ("tanh", "exp"), ("1", "2")])
def test_another_computation_changes_the_fingerprints(change):
    code = "d = f * (1 - f) * np.tanh(c)"
    assert prints(code.replace(*change)) != prints(code)


def test_a_disguised_copy_is_found_in_a_class_of_three(room):
    room.hand_in("ann", room.notebook(ORIGINAL))
    room.hand_in("bob", room.notebook(DISGUISED))
    room.hand_in("cy", room.notebook(*OTHER, written=PROOF))
    assert room.rows() == [("ann; bob", "each other", "100%", "q7")]


@pytest.mark.parametrize(
    "heading", ["# Exercises", "## q1.", "## d1.", "## Your total"]
)
def test_a_cell_is_found_wherever_it_is_moved(room, heading):
    room.hand_in("ann", room.notebook(ORIGINAL))
    notebook = room.notebook()
    cells = notebook["cells"]
    place = ["".join(c["source"]).startswith(heading) for c in cells].index(True)
    merged = f"{unrelated(0)}\n\n{DISGUISED}"
    cells.insert(place + 1, {"cell_type": "code", "source": merged})
    room.hand_in("bob", notebook)
    assert room.listed() == PAIR
    section = room.first_page().select_one("details[open]")
    assert section.h2.text == "q7: alike"
    assert "saved[t0] = s" in section.select(".sides > div")[1].mark.text


def test_padding_does_not_hide_a_copy(room):
    room.add("ann", ORIGINAL)
    room.add("bob", DISGUISED + unrelated(0, 100).partition(":")[2])
    assert room.listed() == PAIR


@pytest.mark.parametrize("text", [PROOF, CHINESE])
def test_a_derivation_is_found_under_another_layout(room, text):
    other = text.replace(", ", ".\n").replace("Each", "**each**").replace("，", "。")
    room.hand_in("ann", room.notebook(written=text))
    room.hand_in("bob", room.notebook(written=other.replace(r"\frac", r"\,\dfrac")))
    assert room.rows() == [("ann; bob", "each other", "100%", "d1")]


def test_the_rubric_is_compared_too(room):
    rubric = room.master.assignment.questions[-2].rubric.partition("**Rubric.**")[2]
    room.hand_in("ann", room.notebook(written=rubric))
    assert room.rows() == [("ann", "the solution", "100%", "d1")]


def test_given_code_and_short_answers_are_bound_to_agree(room):
    given = [piece.text + "\n# read" for piece in room.sources.given if piece.is_code]
    for name in ("ann", "bob"):
        room.add(name, *given, OTHER[0], solved(room)[0])
    for name in ("cy", "di"):
        room.hand_in(name, room.notebook())
    assert room.listed() == []
    assert "Nothing stood out in 4 notebooks" in room.summary().text


def test_a_right_formula_and_a_right_line_of_code_are_no_copy(room):
    solution = room.master.assignment.questions[-1].rubric
    for name in ("ann", "bob"):
        line = f"{solved(room)[0]}  # by {name}"
        room.hand_in(name, room.notebook(line, written=solution.split("$$")[1]))
    assert room.listed() == []


def test_the_checks_of_an_earlier_master_are_not_the_students_work(room):
    earlier = f"{room.master.assignment.checks}\n\n" + unrelated(0, 30).replace(
        "reach", "test_withdrawn"
    )
    room.add("ann", earlier, ORIGINAL)
    room.add("cy", earlier)
    assert room.listed() == []
    room.add("bob", f"{earlier}\n\n{DISGUISED}")
    assert room.listed() == PAIR


def test_what_a_chapter_shows_is_discounted(room, tmp_path):
    room.add("ann", ORIGINAL)
    room.add("bob", DISGUISED)
    for tags, expected in [([], []), (["hide-cell"], PAIR)]:
        cell = {"cell_type": "code", "source": ORIGINAL, "metadata": {"tags": tags}}
        chapter = tmp_path / f"{len(tags)}.ipynb"
        chapter.write_text(json.dumps({"cells": [cell]}))
        assert room.listed([chapter]) == expected


def test_a_damaged_chapter_is_named(room, tmp_path):
    (tmp_path / "torn.ipynb").write_text("{")
    with pytest.raises(GradingError, match=r"torn\.ipynb"):
        room.summary([tmp_path / "torn.ipynb"])


@pytest.mark.parametrize("size", [30, 120])
def test_what_much_of_the_class_has_is_not_unusual(room, size):
    room.add("ann", ORIGINAL, unrelated("ann"))
    room.add("bob", DISGUISED, unrelated("bob"))
    for k in range(size):
        room.add(
            f"s{k}", unrelated(k, 30 if k % 4 == 0 else 2), OTHER[6] * (k % 4 == 0)
        )
    assert room.listed() == PAIR


def test_a_ring_is_one_row_even_if_it_is_most_of_the_class(room):
    for k in range(10):
        room.add(f"r{k}", DISGUISED + f"  # {k}", unrelated(k, 2))
    room.add("cy", *OTHER)
    assert room.listed() == [("r0; r1; r2; r3; r4 and 5 more", "one another")]
    assert len(list(room.out.glob("copies/match-*"))) == 9


@pytest.mark.parametrize("questions", [slice(None), slice(-1, None)])
def test_half_the_class_copying_the_solution_hides_nobody(room, questions):
    room.add("ann", ORIGINAL)
    room.add("bob", DISGUISED)
    for k in range(20):
        copy = [re.sub(r"\bsteps\b", f"n{k}", code) for code in solved(room)]
        room.add(f"c{k:02}", *copy[questions], unrelated(-k - 0.5))
        room.add(f"s{k}", unrelated(k))
    assert sorted(room.listed()) == [
        *PAIR,
        ("c00; c01; c02; c03; c04 and 15 more", "the solution"),
    ]


def test_the_most_alike_come_first(room):
    room.add("cy", OTHER[6], unrelated(1, 30))
    room.add("di", OTHER[6], unrelated(2, 30))
    room.add("ann", ORIGINAL)
    room.add("bob", DISGUISED)
    assert room.listed() == [*PAIR, ("cy; di", "each other")]


def test_each_student_may_have_their_own_problem(room):
    def problem(given, solution):
        return Sources((Piece("q1", given, True),), (Piece("q1", solution, True),))

    first, second = problem(OTHER[6], ORIGINAL), problem(OTHER[4], unrelated(0, 20))
    room.add("ann", OTHER[6], DISGUISED, sources=first)
    room.add("bob", OTHER[6], unrelated(1), sources=first)
    room.add("cy", OTHER[4], unrelated(0, 20), sources=second)
    room.add("di", OTHER[4], ORIGINAL, sources=second)
    ((names, like),) = room.listed()
    assert (sorted(names.split("; ")), like) == (["ann", "cy"], "the solution")


def test_a_group_is_no_pair_but_an_identical_file_is(room):
    for name in ("ann", "bob"):
        room.add(name, ORIGINAL, files=["team.ipynb"], group="A")
    for name in ("cy", "di"):
        file = f"B-{name}_7_assignsubmission_file_/hw.ipynb"
        room.add(name, *OTHER, files=[file], group="B")
    assert room.listed() == []
    room.add("eve", ORIGINAL, group="A")
    assert room.rows() == [("ann & bob; eve", "each other", "identical", "q7")]


def test_a_class_with_no_readable_work(room):
    assert summary_section(room.out) == ""
    assert "Nothing stood out in 0 notebooks" in room.summary().text
    room.store("ann", Result(), key="")
    room.store("bob", Result(problem="out of time"))
    assert "Nothing stood out in 1 notebook." in room.summary().text


def test_the_page_marks_what_counts_and_keeps_the_text_whole(room):
    room.add("ann", ORIGINAL + "\n" + unrelated(1))
    room.add("bob", DISGUISED)
    left, right = room.first_page().select("details[open] pre")
    assert (left.text.strip(), right.text) == (ORIGINAL, DISGUISED)
    marked = "".join(mark.text for mark in right.select("mark"))
    assert "sorted(saved, reverse=True)" in marked
    assert "remember it" not in marked
    assert "own work" not in marked
    assert "def checkpointed_gradient" in right.select_one(".discounted").text
    assert not room.first_page().select("details:not([open]) mark")


def test_students_text_stays_text(room):
    markup = "</pre><script>alert(1)</script><img src=x>{{ 7 * 7 }}"
    room.add(markup, f"{ORIGINAL}  # {markup} \ud800")
    room.add("../../bob", f"{DISGUISED}  # {markup}")
    for page in (room.summary(), room.first_page()):
        assert not page.select("script, img")
        assert markup in page.text
    assert markup in room.first_page().pre.text
    assert "<script" not in (room.out / "copies/index.html").read_text("utf-8")


def test_only_its_own_pages_change_and_old_ones_go(room):
    def others():
        files = (path for path in room.out.rglob("*") if path.is_file())
        return {
            p: p.read_bytes() for p in files if "copies" not in (p.parent.name, p.stem)
        }

    room.add("ann", ORIGINAL)
    room.add("bob", DISGUISED)
    before = others()
    page = room.out / room.summary().a["href"]
    assert others() == before
    (notes := room.out / "copies/notes.html").write_text("mine")
    room.add("abe", *OTHER)
    assert room.out / room.summary().a["href"] == page
    del room.hand_ins[1]
    room.summary()
    assert (page.exists(), notes.exists()) == (False, True)


@pytest.mark.parametrize("filler", [" \n", "def f():\n", "x+", "'"])
def test_a_megabyte_is_cut_short_and_named_and_hides_no_answer(room, filler):
    padding = "x" + filler * (10**6 // len(filler))
    result = Result(
        written={"d1": {"text": padding}},
        elsewhere=[{"text": text, "kind": "code"} for text in (padding, DISGUISED)],
    )
    room.add("ann", ORIGINAL)
    room.store("bob", result)
    assert room.listed() == PAIR
    assert "may have been missed: bob" in room.summary().text
    assert sum(len(pre.text) for pre in room.first_page()("pre")) < 1.1 * MAX_CHARACTERS
