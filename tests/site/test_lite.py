"""The exercises in JupyterLite, on a small course that is served from a subfolder."""

import csv
import json
import re
import runpy
import shutil
import tomllib
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from unrolled_lite import with_offer

from unrolled.authoring.exercises import as_published
from unrolled.authoring.lite import FOLDER
from unrolled.authoring.lite.sets import lacking
from unrolled.authoring.notebooks import code_cells, read_notebook, write_notebook
from unrolled.authoring.site import build_site
from unrolled.authoring.working_copy.merge import merge
from unrolled.cli import main
from unrolled.data.pyodide import load_pyodide
from unrolled.grading.assignment.stamps import stamp_cells, store_stamps, stored_stamps

TOC = """format: jb-book
root: book/conventions
chapters:
  - file: exercises/06_lstm
"""
NOTEBOOK = "06_lstm_exercises.ipynb"
BLANK = "def forget_bias("
ANSWER = """def forget_bias(steps, keep):
    f = keep ** (1 / steps)
    return np.log(f / (1 - f))"""
DRIVER = Path(__file__).with_name("lite_driver.py")
PANEL = "jupyterapp.shell.currentWidget"
SLOW = 180_000  # ms, for Python to start on a busy machine


class Student:
    """One tab. It keeps every outside request, missing file and uncaught error."""

    def __init__(self, browser, base, **options):
        self.faults = []
        self.context = browser.new_context(**options)
        self.context.route(re.compile(f"^(?!{re.escape(base)}/)http"), self._refuse)
        self.context.on(
            "response", lambda r: r.status < 400 or self.faults.append(r.url)
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(SLOW)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.goto(f"{base}/html/exercises/06_lstm.html")
        self.page.get_by_role("link", name="Run in your browser").click()

    def _refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()

    def press(self, words):
        self.page.locator("#course-bar").get_by_text(words, exact=True).click()

    def cell(self, text):
        cells = self.page.locator(".jp-CodeCell")
        sources = [cell.source for cell in code_cells(self.notebook())]
        return cells.nth(next(k for k, source in enumerate(sources) if text in source))

    def run(self, cell, source=None):
        """Types in the cell, runs it, and returns its output's element."""
        # A cell that fails would cancel this one, if it were still running.
        expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        editor = cell.locator(".cm-content")
        editor.click()
        if source is not None:
            editor.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        editor.press("ControlOrMeta+Enter")
        return cell.locator(".jp-OutputArea")

    def evaluate(self, code):
        """What the kernel prints for code that is in no cell."""
        return self.page.evaluate(
            f"""async code => {{
                const run = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let text = "";
                run.onIOPub = ({{content}}) => text += content.text ?? content.evalue ?? "";
                await run.done;
                return text;
            }}""",
            code,
        )

    def notebook(self):
        return nbformat.from_dict(self.page.evaluate(f"{PANEL}.model.toJSON()"))

    def wait_until_saved(self):
        self.page.locator("[data-saving=saved]").wait_for()


@pytest.fixture(scope="module")
def small_site(whole_course, tmp_path_factory):
    course = tmp_path_factory.mktemp("lite")
    whole_course(course)
    (course / "_toc.yml").write_text(TOC)
    return build_site(course, None, load_pyodide())


@pytest.fixture(scope="module")
def opened(browser, small_site, serve):
    student = Student(browser, serve(small_site.parent))
    student.press("Run all")  # at once, while Python is still loading
    student.page.get_by_text("Total: 0 of").wait_for()
    student.answer = student.cell(BLANK)
    student.check = student.cell('grader.check("q1")')
    yield student
    student.context.close()


@pytest.fixture
def student(opened):
    """The tests share a kernel, because it is slow to start."""
    yield opened
    faults, opened.faults[:] = list(opened.faults), []
    assert faults == []


def test_each_set_has_a_button_or_says_why_not(site, root, soup):
    for path in root.glob("exercises/*.ipynb"):
        page = soup(site / f"exercises/{path.stem}.html")
        if path.stem == "practice":
            assert "needs PyTorch" in page.select_one(".lite-note").text
            assert page.select(".colab") and not page.select("a.lite")
        else:
            name = page.select_one("a.lite")["href"].partition("?path=")[2]
            assert (site / FOLDER / "files" / name).is_file()
    assert not list((site / FOLDER / "files").glob("*solutions*"))


def test_a_set_in_pytorch_gets_a_sentence_in_place_of_the_button(root):
    row = '<p class="launch"></p>'
    assert "needs PyTorch" in with_offer(row, root, "exercises/practice")
    assert "<a" not in with_offer(row, root, "exercises/practice")
    assert "<a" in with_offer(row, root, "exercises/04_pooling_lcn")


def test_only_the_listed_sets_are_published(browser_path, small_site):
    assert [path.name for path in (small_site / FOLDER / "files").iterdir()] == [
        NOTEBOOK
    ]


def test_no_button_shows_where_it_could_not_work(browser, small_site, serve):
    served = f"{serve(small_site)}/exercises/06_lstm.html"
    as_a_file = (small_site / "exercises/06_lstm.html").as_uri()
    for address, scripts in [(served, False), (as_a_file, True)]:
        page = browser.new_page(java_script_enabled=scripts)
        page.goto(address)
        assert page.locator("a.notebook").is_visible()
        assert not page.locator("a.lite").is_visible()
        assert page.locator(".lite-note").is_visible() == scripts
        page.close()


def test_every_set_says_what_it_says_locally(student, root):
    sets = {}
    for master in sorted(root.glob("solutions/*.ipynb")):
        if lacking(root, f"exercises/{master.stem}"):
            continue
        solved = [
            cell.source
            for cell in code_cells(as_published(master))
            if not cell.source.startswith(("# Set-up", "# An experiment", "grader."))
        ]
        known = root / f"tests/exercises/answers/{master.stem}.toml"
        spoilt = []
        for question, answers in tomllib.loads(known.read_text("utf-8")).items():
            old, new = answers["wrong"][0]
            name = re.search(r"^def (\w+)", answers["right"], re.M)
            homes = [
                c for c in solved if old in c and (not name or f"def {name[1]}(" in c)
            ]
            spoilt += [(question, cell.replace(old, new)) for cell in homes[-1:]]
        sets[master.stem] = solved, spoilt
    code = f"{DRIVER.read_text()}\nprint(__import__('json').dumps(verdicts({sets!r})))"
    in_browser = json.loads(student.evaluate(f"exec({code!r}, {{}})"))
    assert len(sets) >= 25 and len(in_browser) > 5 * len(sets)
    for name in sets:
        assert re.search(r"Total: (\d+) of \1 points", in_browser[name]), name
    for name, text in runpy.run_path(str(DRIVER))["verdicts"](sets).items():
        # The sign of an eigenvector is the library's choice.
        assert in_browser[name].replace("-", "") == text.replace("-", ""), name


def test_a_shortcut_is_refused(student):
    cell = student.cell("def coupled_step_backward(")
    line = "return Trial(0).slope(lambda c: coupled_step(a, c)[0] * dh, c_prev)"
    imports = "from unrolled.checks.answers import Trial"
    heading = "def coupled_step_backward(a, c_prev, dh, dc_later):"
    student.run(cell, f"{imports}\n{heading} {line}")
    output = student.run(student.cell('grader.check("q5")'))
    expect(output).to_contain_text("Refused: this question may not use finite diff")
    expect(output).to_contain_text(f"at: {heading} {line}")


def test_a_check_follows_the_cell_as_it_is_edited(student):
    student.run(student.answer, ANSWER)
    expect(student.run(student.check)).to_contain_text("✓ q1: 1 of 1 points")
    student.run(student.answer, ANSWER.replace("forget_bias", "renamed"))
    expect(student.run(student.check)).to_contain_text(
        "left over from an earlier version"
    )
    student.run(student.answer, ANSWER.replace("f = keep", "f = = keep"))
    expect(student.run(student.check)).to_contain_text("failed when it last ran")


def test_stop_ends_a_loop_and_keeps_the_kernel(student):
    output = student.run(student.answer, "print('off')\nkept = 7\nwhile True: pass")
    expect(output).to_contain_text("off")
    student.press("Stop")
    expect(output).to_contain_text("KeyboardInterrupt")
    assert student.evaluate("print(kept)") == "7\n"


def test_a_cell_that_will_not_stop_is_ended_by_a_restart(browser, small_site, serve):
    student = Student(browser, serve(small_site.parent))
    student.page.get_by_text(BLANK).first.wait_for()
    stubborn = "print('off')\nsum(range(10**15))"  # one call, which sees no interrupt
    output = student.run(student.cell(BLANK), stubborn)
    expect(output).to_contain_text("off", timeout=SLOW)
    student.press("Stop")
    student.press("Restart Python")
    expect(student.page.get_by_text("The cell is still running")).to_have_count(0)
    assert stubborn in [cell.source for cell in student.notebook().cells]
    output = student.run(student.cell(stubborn), "print(6 * 7)")
    expect(output).to_contain_text("42", timeout=SLOW)
    student.context.close()


def test_a_loop_that_prints_does_not_freeze_the_page(student):
    output = student.run(student.answer, "while True: print('more')")
    expect(output).to_contain_text("the rest is not shown", timeout=SLOW)
    student.press("Stop")
    expect(output).to_contain_text("KeyboardInterrupt")


def test_a_check_ends_a_loop_by_itself_or_when_stopped(student):
    loop = "def forget_bias(steps, keep):\n    print('off')\n    while True: pass"
    student.run(student.answer, loop)
    output = student.run(student.check)
    expect(output).to_contain_text("off")
    student.press("Stop")
    expect(output).to_contain_text(
        "`forget_bias` was still running when you interrupted"
    )
    said = student.evaluate(
        "grader.seconds = 0.2; grader.check('q1'); del grader.seconds"
    )
    assert "`forget_bias` was stopped after 0.2 s" in said


def test_what_the_browser_lacks_is_said_to_need_colab(student):
    student.run(student.answer, "def forget_bias(steps, keep):\n    import torch")
    expect(student.run(student.check)).to_contain_text("so this needs Colab")
    setup = "import unrolled.install as i; i.install_missing(['numpy', 'scikit-image'])"
    assert "has no scikit-image. " in student.evaluate(setup)
    asks = "import importlib.util; print(importlib.util.find_spec('torch'))"
    assert student.evaluate(asks) == "None\n"


def test_the_bar_passes_the_audit(student):
    student.press("More")
    result = Axe().run(student.page, context="#course-bar")
    student.page.keyboard.press("Escape")
    assert result.violations_count == 0, result.generate_report()


def test_a_download_gets_the_same_mark(student, root, tmp_path, skip_outside_ci):
    if not shutil.which("bwrap"):
        skip_outside_ci("marking needs bubblewrap")
    student.run(student.answer, ANSWER)
    expect(student.run(student.cell("grader.total()"))).to_contain_text("Total: 1 of")
    with student.page.expect_download() as download:
        student.press("Download")
    assert download.value.suggested_filename == NOTEBOOK
    path = tmp_path / "class" / "ada.ipynb"
    download.value.save_as(path)
    nbformat.validate(read_notebook(path))
    assert read_notebook(path).metadata.kernelspec.name == "python3"
    master = root / "solutions/06_lstm.ipynb"
    out = tmp_path / "marks"
    assert main(["grade", str(master), str(path.parent), "--out", str(out)]) == 0
    (row,) = csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines())
    assert [row[f"q{k}"] for k in (1, 2, 3)] == ["1", "0", "0"]


def test_a_file_that_is_not_this_set_changes_nothing(student, root, tmp_path):
    before = student.notebook().cells
    (tmp_path / "<b>.ipynb").write_text('{"nbformat": 4, "cells": [3]}')
    for path, words in [
        (tmp_path / "<b>.ipynb", "<b>.ipynb is not a notebook"),
        (root / "exercises/05_rnn.ipynb", "belongs to another set"),
    ]:
        student.page.locator("#course-bar input").set_input_files(path)
        expect(student.page.locator("#course-notice-work")).to_contain_text(words)
    student.press("OK")
    assert [c.source for c in student.notebook().cells] == [c.source for c in before]


def test_work_survives_a_new_release_and_takes_its_changes(browser, small_site, serve):
    student = Student(browser, serve(small_site.parent), color_scheme="dark")
    page = student.page
    page.locator("#course-run").wait_for()
    page.locator("body[data-jp-theme-light=false]").wait_for()
    student.cell(BLANK).locator(".cm-content").fill(ANSWER)
    student.wait_until_saved()
    path = small_site / FOLDER / "files" / NOTEBOOK
    original = path.read_bytes()
    course = read_notebook(path)
    course.cells[0].source += "\n\nA mended sentence."
    next(cell for cell in course.cells if BLANK in cell.source).source += "  # mended"
    store_stamps(course, stamp_cells(course))
    course.metadata.unrolled_lite.edition = "the next"
    try:
        write_notebook(course, path)
        page.reload()
        page.locator("#course-notice-edition").wait_for()
    finally:
        path.write_bytes(original)
    mine = student.notebook()
    assert ANSWER in [cell.source for cell in mine.cells]
    student.press("Update")
    page.get_by_text("Look for the notes").wait_for()
    merged = merge(mine, course, stored_stamps(mine)).notebook
    sources = [cell.source for cell in student.notebook().cells]
    assert sources == [cell.source for cell in merged.cells]
    assert ANSWER in sources and sources[0].endswith("A mended sentence.")
    assert not page.locator("#course-notice-edition").count()

    student.press("More")
    student.press("Start again")
    page.get_by_text("This is a fresh notebook").wait_for()
    assert ANSWER not in [cell.source for cell in student.notebook().cells]
    student.press("More")
    student.press("06_lstm_exercises-copy-1.ipynb")
    page.get_by_text("This is a copy that was kept").wait_for()
    assert [c.source for c in student.notebook().cells] == [
        c.source for c in mine.cells
    ]
    student.context.close()
    assert student.faults == []
