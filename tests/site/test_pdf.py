"""`unrolled pdf` on a small book that has one of everything that is hard to print."""

import re
import shutil
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import matplotlib
import pytest
from nbformat import v4
from PIL import Image
from pypdf import PdfReader

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import notebook_paths, write_course
from unrolled.authoring.notebooks import write_notebook
from unrolled.authoring.pdf.contents import read_menu
from unrolled.authoring.pdf.printing import print_book
from unrolled.cli import main
from unrolled.data import chinese_font
from unrolled.data.emoji import emoji_picture

TOC = """
format: jb-book
root: book/welcome
parts:
  - caption: Sequences
    chapters:
      - file: chapters/06_lstm
        sections:
          - {file: exercises/06_lstm, title: Exercises}
          - {file: solutions/06_lstm, title: Solutions}
  - caption: Using the course
    chapters:
      - file: book/colab
"""
WELCOME = """# Welcome

Read [about it](../chapters/06_lstm.ipynb#the-gate), [the solutions](../solutions/06_lstm.ipynb),
[about Colab](colab.md) and [a paper](https://example.org/paper).
"""
SUM = " + ".join(f"x_{{{k}}}" for k in range(24))
CHAPTER = rf"""# 6. Gates

<details><summary>Hint</summary>

Unfolded advice.

</details>

我昨天买了饕餮🙂。

$$
\alpha = {SUM} + \Omega \tag{{6.1}}
$$

$$
{SUM} + \Psi
$$

{"|Column" * 16}|Rightmost|
{"|-" * 17}|
{"|1" * 17}|
"""
FIGURES = 3  # with captions so long that a page has room for the next picture alone
RIGHT_MARGIN = (210 - 25) / 25.4 * 72  # in points


class Run(NamedTuple):
    """A piece of text in one font."""

    page: int
    text: str
    font: str
    x: float
    y: float
    size: float


def figure(number):
    Image.new("RGB", (600 + number, 400), "teal").save(png := BytesIO(), "png")
    output = v4.new_output(
        "display_data", {"image/png": b64encode(png.getvalue()).decode()}
    )
    folded = {"tags": ["hide-input"]}
    caption = f"**Figure 6.{number}.** " + 100 * "Notice this. " + f"End{number}."
    return [
        v4.new_code_cell("draw_it()", outputs=[output], metadata=folded),
        v4.new_markdown_cell(caption),
    ]


@pytest.fixture(scope="module")
def course(tmp_path_factory, browser_path):
    """A small course, printed where the browser sees no Chinese or emoji font."""
    root = tmp_path_factory.mktemp("pdf") / "my 课程"
    write_course(root)
    for path in notebook_paths(root):
        if path.stem != "06_lstm":
            path.unlink()
    (root / "slides/06_lstm.md").unlink()  # it refers to the real chapter
    (root / "_toc.yml").write_text(TOC)
    (root / "book/welcome.md").write_text(WELCOME)
    cells = [
        v4.new_markdown_cell(CHAPTER),
        v4.new_code_cell(f"print({'argument, ' * 20}last_one)"),
        *(cell for number in range(1, FIGURES + 1) for cell in figure(number)),
        v4.new_markdown_cell(
            "## What is $z$?\n\n### The gate\n\nA gate.\n\n## Exercises\n\nDo them."
        ),
    ]
    language = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    write_notebook(
        v4.new_notebook(cells=cells, metadata=language), root / "chapters/06_lstm.ipynb"
    )
    fonts = root.parent / "fonts.conf"
    fonts.write_text(
        f"<fontconfig><dir>{Path(matplotlib.get_data_path(), 'fonts/ttf')}</dir>"
        f"<cachedir>{root.parent}</cachedir></fontconfig>"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(fonts))
        assert main(["pdf", str(root)]) == 0
    return root


@pytest.fixture(scope="module")
def book(course):
    return PdfReader(course / "_build/unrolled.pdf")


@pytest.fixture(scope="module")
def texts(book):
    return [" ".join(page.extract_text().split()) for page in book.pages]


@pytest.fixture(scope="module")
def runs(book):
    found = []
    for index, page in enumerate(book.pages):

        def visit(text, outer, inner, font, size, index=index):
            if text.strip():
                name = font.get("/BaseFont") or font["/FontDescriptor"]["/FontName"]
                x, y = inner[4] * outer[0] + outer[4], inner[5] * outer[3] + outer[5]
                found.append(Run(index, text, name, x, y, size * outer[0]))

        page.extract_text(visitor_text=visit)
    return found


def page_of(texts, words):
    (index,) = (k for k, text in enumerate(texts) if words in text)
    return index


def links(book, index):
    return [note.get_object() for note in book.pages[index].annotations or []]


def targets(book, index):
    places = (link["/Dest"] for link in links(book, index) if "/Dest" in link)
    return [book.get_page_number(place[0].get_object()) for place in places]


def test_maths_is_typeset(runs, texts):
    assert any("α" in run.text and "MathJax_Math" in run.font for run in runs)
    assert re.findall(r"\\[a-zA-Z(\[]|\$", " ".join(texts)) == []


def test_chinese_is_drawn_from_the_courses_font(runs):
    drawn = "".join(run.text for run in runs if "NotoSansCJKsc" in run.font)
    assert re.sub(r"\s", "", drawn) == "我昨天买了饕餮。"


def test_an_emoji_is_its_picture(book, texts):
    page = book.pages[page_of(texts, "Unfolded advice")]
    assert (72, 72) in [picture.image.size for picture in page.images]
    assert emoji_picture("not one") is None


def test_each_figure_is_on_one_page_with_its_whole_caption(book, texts):
    sizes = [[picture.image.size for picture in page.images] for page in book.pages]
    for number in range(1, FIGURES + 1):
        pages = [k for k, found in enumerate(sizes) if (600 + number, 400) in found]
        assert pages == [page_of(texts, f"Figure 6.{number}.")]
        assert pages == [page_of(texts, f"End{number}.")]


def test_wide_things_end_on_the_page(runs):
    inside = "".join(run.text.strip() for run in runs if run.x < RIGHT_MARGIN)
    ends = ["Ω", "(6.1)", "Ψ", "Rightmost", "last_one"]
    assert [end for end in ends if end not in inside] == []
    # Chromium would otherwise make room by shrinking the whole chapter.
    (prose,) = (run for run in runs if "A gate." in run.text)
    assert prose.size == pytest.approx(11, abs=0.05)


def test_hints_are_open_and_the_furniture_is_gone(texts):
    whole = " ".join(texts)
    assert "Unfolded advice" in whole and "q1. A bias for a given memory" in whole
    furniture = (
        "Open in Colab|Show the code|draw_it|Search|Skip to|grader|Type your answer"
    )
    assert re.findall(f"{furniture}|Your total|the exercises ·", whole) == []


def test_links_lead_into_the_book_or_to_the_web(book, texts):
    every = [link for k in range(len(texts)) for link in links(book, k)]
    addresses = {link["/A"]["/URI"] for link in every if "/Dest" not in link}
    assert addresses == {"https://example.org/paper"}
    assert targets(book, page_of(texts, "Read about it")) == [page_of(texts, "A gate.")]


def test_pages_are_numbered_and_the_contents_agree(book, texts, runs):
    numbers = [str(k) for k in range(1, len(texts) - 1)]
    assert book.page_labels == ["i", "ii", *numbers]
    feet = [(run.page, run.text.strip()) for run in runs if run.y < 50]
    assert feet == list(enumerate(["ii", *numbers], 1))
    assert texts[0].startswith("Unrolled") and book.metadata.title == "Unrolled"
    for line, words in [
        ("6. Gates", "Unfolded advice"),
        ("What is z?", "A gate."),
        ("Exercises", "The coded questions are worth"),
    ]:
        index = page_of(texts, words)
        assert re.findall(rf"{re.escape(line)} ?(\d+)", texts[1]) == [str(index - 1)]
        assert index in targets(book, 1)


def test_bookmarks_follow_the_parts_and_the_sections(book, texts):
    contents, welcome, part, (chapter, (section, exercises, questions)) = book.outline
    marks = [contents, welcome, part, chapter, section, exercises]
    titles = ["Contents", "Welcome", "Sequences", "6. Gates", "What is z?", "Exercises"]
    assert [mark.title for mark in marks] == titles
    for mark, words in [(section, "A gate."), (questions[-1], questions[-1].title)]:
        assert book.get_destination_page_number(mark) == page_of(texts, words)


def test_solutions_that_are_left_out_are_not_printed_on_request(tmp_path, browser_path):
    write_course(tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: exercises/06_lstm.ipynb")
    assert main(["pdf", str(tmp_path), "--solutions"]) == 0
    book = PdfReader(tmp_path / "_build/unrolled.pdf")
    text = " ".join(page.extract_text() for page in book.pages)
    assert "q1. A bias for a given memory" in text and "Solution" not in text


def test_solutions_are_printed_only_on_request(course, texts):
    assert "Solution." not in " ".join(texts)
    entries = read_menu(course / "_build/html", "book/welcome.html", solutions=True)
    assert entries[-1] == ("solutions/06_lstm.html", "Solutions", 1, "Sequences")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<h1>", '<img src="gone.png"><h1>', "welcome.html needs .*gone.png"),
        ("<h1>", r'<p class="math">\(\suu x\)</p><h1>', "welcome.html has maths.*suu"),
    ],
)
def test_an_incomplete_page_fails_and_keeps_the_last_book(
    course, browser_path, tmp_path, old, new, message
):
    site = shutil.copytree(course / "_build/html", tmp_path / "html")
    page = site / "book/welcome.html"
    page.write_bytes(page.read_bytes().replace(old.encode(), new.encode()))
    (tmp_path / "unrolled.pdf").write_text("the last book")
    with pytest.raises(AuthoringError, match=message):
        print_book(course, site, browser_path, chinese_font(), emoji_picture)
    assert (tmp_path / "unrolled.pdf").read_text() == "the last book"
    assert {path.name for path in tmp_path.iterdir()} == {"html", "unrolled.pdf"}


def test_a_browser_that_does_not_start_is_named(course, tmp_path):
    broken = tmp_path / "browser"
    broken.write_text("#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    with pytest.raises(AuthoringError, match=r"browser could not print the book: .+$"):
        print_book(
            course, course / "_build/html", str(broken), chinese_font(), emoji_picture
        )


@pytest.mark.parametrize(
    ("chosen", "message"),
    [("", "Install Chromium"), ("chrom", "UNROLLED_BROWSER is chrom,")],
)
def test_with_no_browser_the_command_says_what_to_do(
    root, monkeypatch, capsys, tmp_path, chosen, message
):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("UNROLLED_BROWSER", chosen)
    assert main(["pdf", str(root)]) == 1
    assert message in capsys.readouterr().err
