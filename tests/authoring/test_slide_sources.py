"""A deck's Markdown, and what its references take from the chapters."""

import codecs
import shutil

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from unrolled.authoring.slides.selecting import select
from unrolled.cli import main

TOC = "format: jb-book\nroot: chapters/06_lstm\nchapters:\n- file: chapters/05_rnn\n"
DECK = "# Title\n\n## Headline\n"  # a slide's first line is the file's fourth


@pytest.fixture
def course(root, tmp_path, monkeypatch):
    for folder in ("src", "slides", "chapters", "book"):
        (tmp_path / folder).mkdir()
    chapters = ["chapters/05_rnn.ipynb", "chapters/06_lstm.ipynb"]
    for name in ("_config.yml", "pyproject.toml", "book/whole_course.yml", *chapters):
        shutil.copy(root / name, tmp_path / name)
    (tmp_path / "_toc.yml").write_text(TOC)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def built(course, name="06_lstm"):
    page = course / f"_build/html/slides/{name}.html"
    return BeautifulSoup(page.read_bytes(), "html.parser")


@pytest.fixture
def slide(course):
    def build(text):
        (course / "slides/06_lstm.md").write_text(DECK + text, "utf-8")
        assert main(["slides"]) == 0
        return built(course).select("section")[1]

    return build


def texts(soup, selector):
    return [tag.text.strip() for tag in soup.select(selector)]


def picture(course, image):
    return Image.open(course / "_build/html/slides" / image["src"])


def test_an_equation_follows_its_chapter(course, slide):
    shown = slide("@equation 6.2\n@equation 5.10\n@equation `i_t \\odot g_t.`")
    assert texts(shown, ".number") == ["(6.2)", "(5.10)"]
    assert texts(shown, ".math")[0] == r"\[c_t = c_{t-1} + g_t.\]"
    chapter = course / "chapters/06_lstm.ipynb"
    chapter.write_bytes(chapter.read_bytes().replace(b"} + g_t. ", b"} < g_t. "))
    assert texts(slide("@equation 6.2"), ".math") == [r"\[c_t = c_{t-1} < g_t.\]"]


def test_code_is_cut_and_highlighted_by_its_text(slide):
    shown = slide(
        "@code lstm_step lines `(6.4)`, `i = sig` to `g =`\n"
        "  `f = s` to `g =`: Two of $4$.\n"
        "  `(6.4)`\n"
    )
    plain, first, second = shown.select(".layer")
    lines = [line.partition("  #")[0] for line in plain.text.split("\n")]
    assert lines[1:] == ["...", "i = sigmoid(a_i)", *texts(first, "mark")]
    assert texts(first, "mark") == ["f = sigmoid(a_f)", "g = np.tanh(a_g)"]
    assert texts(first, ".remark") == [r"Two of \(4\)."]
    assert texts(second, "mark")[0].startswith("a = x_t @")
    assert shown.select(".fragment") == [first, second]


@pytest.mark.parametrize(
    ("selection", "chosen"),
    [
        ("`a` to `c`", [0, 1, 2]),
        ("`a` until `c`", [0, 1]),
        ("`a`, `c` onwards", [0, 2, 3]),
        ("`a` to `until`", [0, 1, 2, 3]),
    ],
)
def test_a_range_ends_where_it_says(selection, chosen):
    assert select(selection, ["a", "b", "c", "until"]) == chosen


def test_a_definition_has_no_docstring_and_a_cell_no_marker(slide):
    function, cell = texts(
        slide("@code start_slow_cells\n@code `def start_slow`"), "pre"
    )
    assert function.split("\n")[1] == "    H = lstm.hidden_size"
    assert cell.startswith("def start_slow_cells") and '"""Bias' in cell


def test_output_and_tables_are_the_chapter_s(slide):
    shown = slide(
        "@output `dx [`\n"
        "@table `Symbol` rows `the cell state`, `candidate` columns `In code` by rows"
    )
    assert texts(shown, "pre") == ["dx [0.073 0.231]"]
    assert texts(shown, "tr") == ["In code", "c, c_prev", "g"]
    assert texts(shown, "tr.fragment") == ["g"]


def test_a_check_keeps_its_answer_for_the_next_step(slide):
    shown = slide("@check 6.4\n@prediction")
    check, prediction = texts(shown, ".question")
    assert check.startswith("Check 6.4.") and check.endswith("open for 50?")
    assert prediction.startswith("Predict first: which is worse")
    assert texts(shown, ".fragment")[0].startswith("Truncation limits")


def test_frames_are_steps_and_a_figure_can_be_cropped(course, slide):
    assert len(slide("@figure 6.9").select(".layer")) == 13
    shown = slide("@figure 6.9 frames 1 11")
    assert [text[:13] for text in texts(shown, ".remark")] == [
        "Forget bias 0",
        "Forget bias 5",
    ]
    assert len({image["src"] for image in shown.select("img")}) == 2
    shown = slide("@figure 6.9 still\n@figure 6.9 still down 50-100 across 0-25")
    whole, part = (picture(course, image) for image in shown.select("img"))
    assert part.tobytes() == whole.crop((0, 270, 240, 540)).tobytes()
    assert all(image["alt"] for image in shown.select("img"))


def test_marks_need_no_blank_lines_and_notes_are_not_projected(slide):
    shown = slide(
        "+ one\n. . .\ntwo\n|||\nthree\n---\nfour\nNotes (1.5 min): Say\nit.\n\nAnd more."
    )
    assert texts(shown, ".fragment") == ["one", "two"]
    assert [text.split() for text in texts(shown, ".column")] == [
        ["one", "two"],
        ["three"],
    ]
    assert texts(shown, ".body > p") == ["four"]
    assert texts(shown, ".notes p") == ["1.5 min", "Say\nit.", "And more."]
    assert shown["data-timing"] == "90"


def test_own_pictures_are_carried_and_links_to_pages_are_words(course, slide):
    Image.new("RGB", (3, 2)).save(course / "slides/my photo.png")
    shown = slide("![Mine](<my photo.png>) [a](05_rnn.ipynb) [b](https://example.org)")
    assert picture(course, shown.img).size == (3, 2)
    assert texts(shown, "a") == ["b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@equation 6.99", "No equation has"),
        ("@equation 99.1", "no chapter 99"),
        ("@equation 6.2 by rows", "several rows"),
        ("@equation `c_t`", "quote more"),
        ("@equation 6.2\n  `c`: x", "Only @code and @output"),
        ("@figure 6.99", "no Figure 6.99"),
        ("@figure 6.1 frames 1", "does not move"),
        ("@figure 6.9 frames 0", "from 1 to 13"),
        ("@figure 6.1 down 60-40", "range of per cent"),
        ("@figure six", "In full: @figure"),
        ("@code lstm_stop", "No cell defines"),
        ("@code lstm_step\n  `gone`: x", "No line has `gone`"),
        ("@code lstm_step\n  3-4: x", "Write a step as"),
        ("@code lstm_step lines `(6.7)` to `(6.4)`", "No line after"),
        ("@output `nowhere`", "No printing cell"),
        ("@table `Symbol` columns `Colour`", "No column has"),
        ("@check 6.9", "no Check 6.9"),
        ("@picture 6.1", "none of @equation"),
        ("$$a$$ (6.1)", "Only `(by rows)`"),
        ("![x](https://example.org/x.png)", "works offline"),
        ("> @figure 6.1", "only plain Markdown"),
        ("Notes (1,5 min): x", "Write the time as"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(course, capsys, text, cause):
    (course / "slides/06_lstm.md").write_text(DECK + text)
    assert main(["slides"]) == 1
    message = capsys.readouterr().err
    assert message.startswith("slides/06_lstm.md:4: ") and cause in message
    assert not (course / "_build").exists()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("06_lstm", b"", "06_lstm.md:1: A deck starts with"),
        ("06_lstm", b"# T\nNotes: x\n@figure 6.1", "06_lstm.md:3: This follows"),
        ("06_lstm", "# Café".encode("cp1252"), "Save it as UTF-8"),
        ("06_ltsm", b"# T", "06_ltsm.md has no chapter"),
    ],
)
def test_a_file_that_is_no_deck_is_refused(course, capsys, name, data, cause):
    (course / f"slides/{name}.md").write_bytes(data)
    assert main(["slides"]) == 1
    assert cause in capsys.readouterr().err


def test_a_deck_saved_on_windows_is_the_same(course, slide):
    text = "@code lstm_step \n\t`(6.6)`: Café\n. . . \nx\nNotes (2 min): y\n"
    clean = slide(text)
    saved = codecs.BOM_UTF8 + (DECK + text).replace("\n", "\r\n").encode()
    (course / "slides/06_lstm.md").write_bytes(saved)
    assert main(["slides", "6"]) == 0
    assert built(course).select("section")[1] == clean


def test_the_index_has_each_lecture_s_minutes(course, slide):
    slide("Notes (2 min): a\n## B\nNotes (1.5 min): b\n# A < B & *C*\nNotes (4 min): c")
    rows = [texts(row, "td") for row in built(course, "index").select("tr")[1:]]
    assert rows == [["Title", "3", "3.5"], ["A < B & C", "1", "4"], ["4", "7.5"]]


def test_a_chapter_that_is_left_out_is_in_no_deck(course, slide, capsys):
    (course / "slides/05_rnn.md").write_text("# RNN\n@figure 5.1")
    assert slide("@figure 5.1").img
    (course / "_toc.yml").write_text(TOC.partition("chapters:")[0])
    (course / "chapters/05_rnn.ipynb").unlink()
    assert texts(slide("@figure 5.1"), ".body") == ["Figure 5.1 is not in this course."]
    assert not list(course.glob("_build/**/05_rnn*"))
    assert not list(course.glob("_build/**/*.png"))
    assert texts(built(course, "index"), "td a") == ["Title"]
    assert main(["slides", "05"]) == 1
    assert "There are: 06_lstm." in capsys.readouterr().err
