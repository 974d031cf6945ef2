"""The course's decks: they fit, they are lectures, and they work away from the site."""

import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from unrolled.authoring import AuthoringError
from unrolled.authoring.site import build_site
from unrolled.authoring.slides.outline import read_outline, total_minutes
from unrolled.authoring.slides.paper import Paper, untimed
from unrolled.cli import main
from unrolled.data.chinese import chinese_font

SOURCES = sorted((Path(__file__).parents[2] / "slides").glob("*.md"))
each_deck = pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
SAMPLE = """\
# Sample
Notes (1 min): Welcome.
## Steps
@equation 6.11 by rows
. . .
@code lstm_step lines `(6.6)`, `(6.7)`
  `(6.6)`: Write.
  `(6.7)`: Read.
Notes (7 min): Ask about $c_t$.
## Frames
@figure 6.9 frames 1 11
## Check
@check 6.1
"""
FAULTY = {
    "+ item\n" * 12: "overflows by .* at the bottom",
    "$$" + "x + " * 40 + "x$$": "overflows by .* at the side",
    "@code lstm_step\n|||\nBeside it": "overflows by .* at the side",
    "@code lstm_step\n  `(6.6)`\n  `(6.7)`: " + "word " * 200 + "\n  `(6.4)`": "bottom",
    '<p style="font-size: 18px">Small</p>': "text is 18.0 px",
    '<p style="transform: scale(0.5)">Shrunk</p>': "text is 18.0 px",
    '<pre style="font-size: 12px">x = 1</pre>': "code is 12.0 px",
    r"$$\tiny x + y$$": "mathematics is .* px",
    "@figure 6.12\n\nOne\n\nTwo\n\nThree": "a figure's lettering is",
    r"Fine" + "\n" + r"Notes (1 min): $\alhpa$": "not typeset: Undefined control",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory, whole_course):
    folder = tmp_path_factory.mktemp("slides") / "course"
    whole_course(folder)
    return folder


@pytest.fixture(scope="module")
def carry(course, tmp_path_factory):
    """Builds a deck, and returns its page in a folder far from the course."""

    def build(name, text):
        (course / f"slides/{name}.md").write_text(text, "utf-8")
        assert main(["slides", name, "--course", str(course)]) == 0
        stick = tmp_path_factory.mktemp("stick") / "my 课 #1"
        return Path(shutil.move(course / "_build/html/slides", stick), f"{name}.html")

    return build


@pytest.fixture
def tab(browser):
    """The test fails on an error, or on a request that needs the network."""
    faults = []
    context = browser.new_context(offline=True)
    context.on("requestfailed", lambda request: faults.append(request.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []


@each_deck
def test_a_deck_is_timed_and_puts_every_question_to_the_room(root, source):
    outline = read_outline(source)
    assert untimed(outline) == []
    for lecture in outline.lectures:
        assert 65 <= total_minutes(lecture) <= 85, lecture[0].title
    text = source.read_text("utf-8")
    chapter = (root / f"chapters/{source.stem}.ipynb").read_text("utf-8")
    checks = set(re.findall(r"\*\*Check (\w+\.\d+)\.\*\*", chapter))
    assert checks and checks <= set(re.findall(r"^@check (\S+)", text, re.M))
    assert re.search(r"^@prediction", text, re.M)


@each_deck
def test_every_slide_fits_and_can_be_read_from_the_back(tab, carry, source):
    paper = Paper(tab, chinese_font)
    paper.open(carry(source.stem, source.read_text("utf-8")))
    assert paper.faults(read_outline(source)) == []


def test_each_kind_of_fault_is_found(tab, carry, course):
    paper = Paper(tab, chinese_font)
    slides = "".join(f"\n\n## Faulty\n\n{text}" for text in FAULTY)
    paper.open(carry("06_lstm", f"# Sound{slides}"))
    outline = read_outline(course / "slides/06_lstm.md")
    faults = paper.faults(outline)
    for number, fault in enumerate(FAULTY.values(), start=2):
        assert re.search(f"slide {number}: .*{fault}", "\n".join(faults))
    assert faults[0].startswith("slides/06_lstm.md:3: slide 2: ")
    assert len(untimed(outline)) == len(FAULTY)


def present(tab, page, slide):
    tab.goto(f"{page.as_uri()}#/{slide}")
    expect(tab.locator(".reveal.ready")).to_be_visible()
    return tab.locator("section.present")


def test_the_keyboard_takes_one_step_at_a_time(tab, carry):
    slide = present(tab, carry("06_lstm", SAMPLE), 1)
    rows = slide.locator("[data-mml-node=mtr]:visible")
    for count in (1, 2, 3, 4):
        expect(rows).to_have_count(count)
        expect(slide.locator("pre:visible")).to_have_count(0)
        tab.keyboard.press("Space")
    for remarks in ([], ["Write."], ["Read."]):
        expect(slide.locator("pre:visible")).to_have_count(1)
        expect(slide.locator(".remark:visible")).to_have_text(remarks)
        tab.keyboard.press("Space")
    for caption in ("Forget bias 0", "Forget bias 5"):
        expect(slide.locator(".remark:visible")).to_contain_text(caption)
        tab.keyboard.press("Space")
    expect(slide.locator(".question")).to_be_visible()
    expect(slide.locator(".answer")).to_be_hidden()
    tab.keyboard.press("Space")
    expect(slide.locator(".answer")).to_be_visible()


def test_the_speaker_view_has_the_notes_and_the_pace(tab, carry):
    present(tab, carry("06_lstm", SAMPLE), 1)
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    current = opened.value.frame_locator("#current-slide iframe")
    expect(current.locator("section.present h2")).to_have_text("Steps")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Ask about")
    expect(notes.locator("svg")).to_be_visible()
    expect(opened.value.locator(".pacing .minutes-value")).to_have_text(":07")


def test_a_deck_and_the_index_are_accessible(tab, carry):
    def barriers():
        rules = Axe().run(tab, options={"preload": False}).response["violations"]
        return [rule for rule in rules if rule["impact"] in ("serious", "critical")]

    page = carry("06_lstm", SAMPLE)
    for place in ("0", "1/0/4", "2", "3/0/0"):
        present(tab, page, place)
        assert barriers() == []
    tab.goto(page.with_name("index.html").as_uri())
    assert barriers() == []


def test_the_pdf_has_a_page_a_slide_with_every_step_taken(tab, carry, tmp_path):
    page, paper = carry("06_lstm", SAMPLE), Paper(tab, chinese_font)
    printed = {}
    for notes in (False, True):
        paper.open(page, notes)
        pdf = PdfReader(paper.print(tmp_path / "deck.pdf"))
        assert pdf.pages[0].mediabox.width / pdf.pages[0].mediabox.height == 16 / 9
        printed[notes] = ["".join(page.extract_text().split()) for page in pdf.pages]
    title, steps, _, check = printed[False]
    assert "Read." in steps and "stillholds" in check and "Welcome" not in title
    assert len(printed[True]) == 8 and "Welcome" in printed[True][1]


def test_the_site_has_each_deck_and_a_button_on_its_chapter(site, soup):
    buttons = {
        page.stem: [link["href"] for link in soup(page).select("p.launch a.slides")]
        for page in site.glob("chapters/*.html")
    }
    assert {name: links for name, links in buttons.items() if links} == {
        source.stem: [f"../slides/{source.stem}.html"] for source in SOURCES
    }
    listed = soup(site / "slides/index.html").select("td a")
    assert {link["href"].partition(".")[0] for link in listed} == {
        source.stem for source in SOURCES
    }


@pytest.mark.slow
def test_a_broken_reference_fails_the_site_and_a_deck_can_be_deleted(
    tmp_path, whole_course, broken_links
):
    whole_course(tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: chapters/06_lstm\n")
    deck = tmp_path / "slides/06_lstm.md"
    deck.write_text("# Title\n\n@equation 6.99\n")
    with pytest.raises(AuthoringError, match=r"slides/06_lstm\.md:3: @equation 6\.99"):
        build_site(tmp_path)
    deck.unlink()
    site = build_site(tmp_path)
    assert not (site / "slides").exists()
    assert broken_links(site) == []
