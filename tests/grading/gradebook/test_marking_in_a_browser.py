"""The real command in a real browser, by keyboard alone."""

import base64
import signal
import subprocess
import sys

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from unrolled.authoring import AuthoringError
from unrolled.authoring.browser import find_browser
from unrolled.cli import main

pytestmark = pytest.mark.slow
WAIT = {"timeout": 60_000}
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">
<script>console.error("ran")</script><image href="/fetched" width="9" height="9"/></svg>"""
ANSWER = r"""# So
$\renewcommand{\frac}[2]{0}$ $$\begin{split} y &= x^2 \end{split} \tag{1}$$ $\frac{$
$\href{/fetched}{x} \style{background:url(/fetched)}{y}$ <img src="/fetched" onerror="alert(1)">
"""


@pytest.fixture
def served(course):
    picture = base64.b64encode(SVG.encode()).decode()
    course.hand_in(
        "ann.ipynb", written=f"{ANSWER}![](data:image/svg+xml;base64,{picture})"
    )
    course.hand_in("bo.ipynb", square="square = abs")
    course.hand_in("cy.ipynb")
    course.grade()
    command = [sys.executable, "-m", "unrolled", "mark", course.out, "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process, process.stdout.readline().split()[-1]
        process.poll() is None and process.kill()


@pytest.fixture
def page(served, skip_outside_ci):
    try:
        path = find_browser()
    except AuthoringError as error:
        skip_outside_ci(f"no page was opened. {error}")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        page.set_default_timeout(WAIT["timeout"])
        yield page


def test_a_class_is_marked_by_keyboard(course, served, page, exported, capsys):
    def press(key, arriving_at):
        with page.expect_navigation():
            page.keyboard.press(key)
        assert page.title() == arriving_at

    def audit():
        assert Axe().run(page).response["violations"] == []

    process, address = served
    assert {c.laddr.ip for c in process.net_connections()} == {"127.0.0.1"}
    assert main(["mark", str(course.out)]) == 1 and "already" in capsys.readouterr().err
    faults = []
    page.on(
        "request",
        lambda r: r.url.startswith((address, "data:")) or faults.append(r.url),
    )
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "422" in line.text or faults.append(line.text))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    page.wait_for_selector("body[data-typeset]")
    assert (
        page.locator("#work .display svg").count()
        and not page.locator("#work a").count()
    )
    assert page.locator(".unreadable").all_text_contents() == [r"\frac{"]
    page.keyboard.press("p")
    expect(page.locator("#enlarged canvas")).to_be_visible(**WAIT)
    page.keyboard.press("Escape")

    page.keyboard.type("7")
    page.keyboard.press("Enter")
    expect(page.locator("#warning")).to_contain_text("from 0 to 3", **WAIT)
    page.keyboard.press("Escape")
    page.keyboard.type("2.5cjust $x^2$")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    page.wait_for_selector("#kept li")
    page.wait_for_selector("#preview math")
    audit()
    press("Enter", "d1: bo")
    page.keyboard.type("1")
    page.keyboard.press("Shift+A")
    press("w", "The whole submission: bo")
    page.keyboard.type("cKeep going")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 375, "height": 700})
    audit()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    press("Control+Enter", "The whole submission: cy")
    press("n", "d1: cy")
    press("z", "d1: cy")
    press("n", "quiz: the class")
    audit()
    assert exported() == {"ann": "16.5", "bo": "11", "cy": "14"}
    assert [row["feedback_d1"] for row in course.table("grades.csv")] == [
        "just $x^2$"
    ] * 2 + [""]
    assert "Keep going" in course.page("feedback/bo") and faults == []

    page.get_by_role("link", name="2.5", exact=True).click()
    page.locator("#mark").fill("3")
    expect(page.locator("#saved")).to_have_text("Saved", **WAIT)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 0 and exported()["ann"] == "17"
    page.locator("#comment").fill("too late")
    expect(page.locator("#warning")).to_contain_text("does not answer", **WAIT)


def test_a_mark_typed_ahead_does_not_go_to_the_student_before(course, served, page):
    page.goto(served[1])
    page.wait_for_selector("body[data-typeset]")
    held = []
    page.route("**/save", lambda route: held.append(route))
    with page.expect_request("**/save"):
        page.keyboard.type("0\n")
    page.keyboard.type("2")
    expect(page.locator("#mark")).to_have_value("0")
    with page.expect_navigation():
        held[0].continue_()
    assert [row["d1"] for row in course.table("grades.csv")] == ["0", "", ""]
