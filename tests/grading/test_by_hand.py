"""Whatever a student typed, drew or photographed reaches the person who marks it."""

import base64
import hashlib
import io
import json
import zipfile
from pathlib import PurePosixPath

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from unrolled.grading import Ungradable
from unrolled.grading.assignment.handout import exercise_notebook
from unrolled.grading.assignment.master import read_master
from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.notebook import choose, read_submission
from unrolled.grading.typeset import typeset

SVG = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"
SVG_DATA = base64.b64encode(SVG.encode()).decode()


def attached(kind, data="AAAA"):
    return new_markdown_cell("![](attachment:p)", attachments={"p": {kind: data}})


def shown(kind, data="AAAA"):
    return new_code_cell("show()", outputs=[new_output("display_data", {kind: data})])


PICTURES = {
    "webp": (attached("image/webp"), "image/webp;base64,AAAA"),
    "gif": (new_markdown_cell("![](data:image/gif;base64,AAAA 'a')"), "image/gif;base64,AAAA"),
    "svg": (attached("image/svg+xml", SVG_DATA), f"image/svg+xml;base64,{SVG_DATA}"),
    "img_tag": (new_markdown_cell("<img src='data:image/png;base64,AAAA'>"), "image/png;base64,AAAA"),
    "output": (shown("image/jpeg"), "image/jpeg;base64,AAAA"),
    "svg_output": (shown("image/svg+xml", SVG), f"image/svg+xml;base64,{SVG_DATA}"),
    "html_output": (shown("text/html", '<img src="data:image/png;base64,AAAA">'), "image/png;base64,AAAA"),
}  # fmt: skip


def file(name, data):
    return File(PurePosixPath(name), lambda: io.BytesIO(data))


@pytest.fixture(scope="module")
def page(new_course):
    """Gives the part of by_hand.html that is about one student."""
    course = new_course()
    for name, (cell, _) in PICTURES.items():
        for where, at in [("under", -2), ("top", 0)]:
            notebook = course.notebook()
            notebook["cells"].insert(at, cell)
            course.hand_in(f"{name}_{where}.ipynb", notebook)
    notebook = course.notebook()
    notebook["cells"] += [
        new_markdown_cell(r"d1: $\frac{2x}{1}$ <b>"),
        attached("image/heic"),
    ]
    course.hand_in("at_end.ipynb", notebook)
    course.hand_in("commented.ipynb", square="square = np.square  # d1 is twice x")
    course.hand_in("loose/work.ipynb")
    course.hand_in("loose/proof.JPG", b"\0\0\0")
    course.hand_in("loose/proof.pdf", b"%PDF")
    course.hand_in("no_notebook.pdf", b"%PDF")
    course.hand_in("plain.ipynb")
    with zipfile.ZipFile(course.inbox / "zipped.zip", "w") as archive:
        archive.writestr("work.ipynb", json.dumps(course.notebook()))
        archive.writestr("scans/one.png", b"\0\0\0")
        archive.writestr("scans/two.heic", b"\0\0\0")
        archive.writestr("scans/huge.png", bytes(21 * 10**6), zipfile.ZIP_DEFLATED)
    course.grade()
    parts = course.page("by_hand").split("<h3")[1:]
    soups = [BeautifulSoup(f"<h3{part}", "html.parser") for part in parts]
    return {soup.h3.text.partition(":")[0]: soup for soup in soups}


@pytest.mark.parametrize("where", ["under", "top"])
@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_shown_however_it_was_added(page, name, where):
    part = page[f"{name}_{where}"]
    assert [img["src"] for img in part("img")] == [f"data:{PICTURES[name][1]}"]
    assert "Nothing was found" not in part.text and "base64" not in part.text


def test_a_derivation_below_the_total_is_shown_typeset_and_as_typed(page):
    part = page["at_end"]
    assert "Under “Your total”" in part.text and "Nothing was found" not in part.text
    assert part.math.mfrac and r"d1: $\frac{2x}{1}$ <b>" in part.text and not part.b
    assert "image/heic" in part.text and not part.img


def test_a_comment_in_a_coded_answer_is_on_the_page(page):
    assert "# d1 is twice x" in page["commented"].details.text


def test_the_handout_s_own_words_are_left_out(page):
    assert "Nothing was found" in page["plain"].text
    assert "grader" not in page["plain"].text and "## " not in page["plain"].text


def test_files_beside_the_notebook_are_shown_or_named(page):
    for student, kind, names in [
        ("loose", "jpeg", ["proof.JPG", "proof.pdf"]),
        ("zipped", "png", ["scans/one.png", "scans/two.heic", "scans/huge.png"]),
    ]:
        (img,) = page[student]("img")
        assert img["src"] == f"data:image/{kind};base64,AAAA"
        assert all(f"Also handed in: {name}" in page[student].text for name in names)
    assert "Open no_notebook.pdf" in page["no_notebook"].text


def test_no_typed_text_is_lost_wherever_it_is_put(course):
    assignment = read_master(course.master).assignment
    cells = course.notebook()["cells"]
    for at, cell in enumerate(cells):
        source = "".join(cell["source"])
        for changed in [
            [cell | {"source": f"{source}\n# my proof"}],
            [cell | {"source": f"{source} # my proof"}],
            [cell | {"source": f"# my proof\n{source}"}],
            *(
                [cell, new("# my proof")]
                for new in (new_markdown_cell, new_code_cell, new_raw_cell)
            ),
        ]:
            notebook = {"cells": [*cells[:at], *changed, *cells[at + 1 :]]}
            work = read_submission(json.dumps(notebook).encode(), assignment)
            texts = [work.written["d1"]["text"], *(p.text for p in work.elsewhere)]
            assert "".join(texts).count("# my proof") == 1, changed


def test_text_added_to_a_set_of_the_book_is_told_from_its_prompts(root):
    master = read_master(root / "solutions/06_lstm.ipynb")
    notebook = exercise_notebook(master)
    notebook["cells"][0]["source"] += "\nBy Ann"
    notebook["cells"] += [
        new_markdown_cell("data:image/png;base64,AAAA\nand so on"),
        new_code_cell("# d2") | {"outputs": [None]},
    ]
    work = read_submission(json.dumps(notebook).encode(), master.assignment)
    assert [(passage.kind, passage.text) for passage in work.elsewhere] == [
        ("edited", "By Ann"),
        ("added", "(see the picture below)\nand so on"),
        ("code", "# d2"),
    ]


def test_the_digest_follows_what_the_marker_reads_and_keeps_its_stored_form(course):
    assignment = read_master(course.master).assignment

    def digest(notebook, *beside):
        files = [file("a.ipynb", json.dumps(notebook).encode()), *beside]
        return choose(files, assignment)[1].digest()

    plain = course.notebook(written="twice x")
    code = ["".join(c["source"]) for c in plain["cells"] if c["cell_type"] == "code"]
    stored = json.dumps([code, {"d1": {"text": "twice x", "pictures": []}}])
    assert digest(plain) == hashlib.sha256(stored.encode()).hexdigest()
    run = course.notebook(written="twice x")
    run["cells"][-1]["outputs"] = [
        new_output("stream", text="Total: 7 of 7 points."),
        new_output("display_data", {"image/png": "AAAA"}),
    ]
    assert digest(run) == digest(plain)
    continued = plain | {"cells": [*plain["cells"], new_markdown_cell("and so on")]}
    photographed = [digest(plain, file("p.png", data)) for data in (b"1", b"2")]
    assert len({digest(plain), digest(continued), *photographed}) == 4


@pytest.mark.parametrize(
    "notebook",
    [
        {"worksheets": [{"cells": [1]}], "nbformat": 3},
        {"worksheets": [{"cells": []}], "nbformat": 9},
        {"worksheets": [{"cells": [{"cell_type": "code"}]}]},
        {"worksheets": 1},
        {"cells": [{"cell_type": "code", "source": 1}]},
    ],
)
def test_json_that_is_no_notebook_is_refused(notebook):
    with pytest.raises(Ungradable, match="not a notebook"):
        read_submission(json.dumps(notebook).encode(), None)


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>alert(1)</script>}$ <img src=x>",
        r"$\operatorname{<b>} a<b>c$ $\mathrm{<i>}$",
        r"""$$x \tag{<b>} \label{"><b>}$$ $\eqref{"><b>}$""",
        r"""$\href{javascript:alert(1)}{x}$ $\color{red" onclick="x}{y}$""",
        "$\ud800$ $\\def\\a{\\a\\a}\\a$",
        "$$" + "{" * 990 + "}" * 990 + "$$",
        "$$" + "{" * 1999 + "$$",
    ],
)
def test_a_formula_cannot_bring_markup_onto_the_page(text):
    for tag in BeautifulSoup(f"<math>{typeset(text)}", "html.parser")():
        assert tag.name.startswith("m") or (tag.name == "a" and tag["href"][0] == "#")
        assert not any(name.startswith("on") for name in tag.attrs)


def test_a_displayed_formula_takes_the_place_of_its_line_breaks():
    page = BeautifulSoup(typeset("so <b>\n$$x^2$$\nand"), "html.parser")
    assert page.math["display"] == "block" and page.text == "so <b>x2and"


def test_what_is_not_a_formula_stays_as_typed():
    text = r"\$5 and \$6, `$x$`, $\nonsense$ and $ alone"
    assert typeset(text) == text


def test_a_released_handout_s_own_words_are_not_taken_for_the_student_s(root, tmp_path):
    master = (root / "solutions/21_pruning.ipynb").read_text("utf-8")
    assert "Why whole units die" in master
    reworded = tmp_path / "21_pruning.ipynb"
    reworded.write_text(master.replace("Why whole units die", "Why units die"), "utf-8")
    released = (root / "tests/studying/format_1/exercises.json").read_bytes()
    submission = read_submission(released, read_master(reworded).assignment)
    assert submission.elsewhere == []
    assert [answer["text"] for answer in submission.written.values()] == [""]
