"""What is entered in `unrolled mark` and what is typed in grades.csv are one record."""

import errno
import html
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell
from werkzeug.test import Client

from unrolled.cli import main
from unrolled.grading import run
from unrolled.grading.desk import folder
from unrolled.grading.desk.app import make_app
from unrolled.grading.desk.guard import guarded
from unrolled.grading.desk.markdown import markdown
from unrolled.grading.desk.views import Desk
from unrolled.grading.gradebook import record

ORIGIN = {"Origin": "http://localhost"}


class Page:
    """One tab, which sends what the page's script would."""

    def __init__(self, server, question, name):
        self.server = server
        link = server.get("class").find("a", string=name)["href"]
        self.soup = server.get(f"answer/{question}/{link.rpartition('/')[2]}")
        self.was = {
            f["id"]: json.loads(f["data-was"]) for f in self.soup.select("[data-was]")
        }

    def enter(self, field, typed):
        entry = self.soup.find(id="entry")
        reply = self.server.post(
            "save",
            paper=entry["data-paper"],
            work=entry["data-work"],
            column=self.soup.find(id=field)["data-column"],
            typed=typed,
            was=self.was[field],
        )
        self.was[field] = reply.json.get("was", self.was[field])
        return reply.json.get("error", "")


class Server:
    def __init__(self, out):
        self.folder = folder.Folder(out)
        self.client = Client(guarded(make_app(Desk(self.folder, False)), "token"))

    def get(self, path):
        reply = self.client.get(f"/token/{path}", follow_redirects=True)
        return BeautifulSoup(reply.text, "html.parser")

    def post(self, action, /, **form):
        return self.client.post(f"/token/{action}", data=form, headers=ORIGIN)

    def page(self, name, question="d1"):
        return Page(self, question, name)


@pytest.fixture
def server(course, monkeypatch):
    monkeypatch.setattr(folder, "SETTLING", 0)
    course.hand_in("ann_101_9001_a.ipynb")
    course.hand_in("bo_102_9002_a.ipynb", square="square = abs")
    course.grade()
    return Server(course.out)


def column(course, name):
    return [row.get(name) for row in course.table("grades.csv")]


def test_an_entry_is_in_the_sheet_at_once_and_needs_no_master(course, server, exported):
    course.master.unlink()
    page = server.page("ann")
    assert "three points for twice x" in page.soup.find(id="rubric").text
    assert not page.enter("mark", "2,5") and not page.enter(
        "comment", "=1+1\0\r\nand $x$"
    )
    assert column(course, "score") == ["16.5", "10"]
    assert column(course, "feedback_d1") == ["'=1+1\nand $x$", ""]
    assert not server.page("ann", "feedback").enter("comment", "Well done")
    server.folder.publish()
    assert exported() == {"ann": "16.5"}
    with zipfile.ZipFile(course.out / "canvas_feedback.zip") as archive:
        assert b"Well done" in archive.read(*archive.namelist())


def test_a_server_that_is_killed_leaves_nothing_out_of_date(course, server, exported):
    server.page("ann").enter("mark", "2")
    left = {path.name for path in course.out.rglob("*") if ".marking" not in path.parts}
    copies = {"copies", "index.html"}  # which show no marks
    assert left == {"grades.csv", "feedback", "summary.html", "by_hand.html"} | copies
    Server(course.out).folder.publish()
    assert exported() == {"ann": "16"} and "16 of 17" in course.page("feedback/ann")


@pytest.mark.parametrize("typed", ["4", "-1", "nan", "two"])
def test_a_mark_out_of_range_changes_nothing(course, server, typed):
    page = server.page("ann")
    page.enter("mark", "1")
    assert "from 0 to 3" in page.enter("mark", typed)
    assert "10,000 characters" in page.enter("comment", "x" * 10_001)
    assert column(course, "d1") == ["1", ""]


def test_a_sheet_that_stayed_open_adds_to_the_page_s_marks(course, server, open_sheet):
    page = server.page("ann")
    page.enter("mark", "1")
    sheet = open_sheet()
    page.enter("mark", "3")
    page.enter("comment", "Good")
    sheet.type("bo", d1=2).save()
    assert server.page("bo").was["mark"] == ["2"]
    rows = course.grade().values()
    assert [(r["d1"], r["status"]) for r in rows] == [("3", "graded"), ("2", "graded")]
    assert column(course, "feedback_d1") == ["Good", ""]


def test_a_sheet_that_disagrees_is_queried_until_the_page_answers(
    server, open_sheet, exported
):
    sheet = open_sheet()
    server.page("ann").enter("mark", "3")
    server.page("bo").enter("mark", "0")
    sheet.type("ann", d1=1).save()
    assert "d1 was also given as 3" in server.get("").find(id="standing").text
    server.page("ann").enter("mark", "1")
    assert "Every derivation is marked" in server.get("").text
    assert exported() == {"ann": "15", "bo": "10"}


def test_a_second_tab_does_not_overwrite_unawares(course, server):
    first, second = server.page("ann"), server.page("ann")
    first.enter("mark", "1")
    assert not second.enter("comment", "Good")
    assert "became “1”" in second.enter("mark", "2") and column(course, "d1")[0] == "1"
    assert not second.enter("mark", "2") and column(course, "d1")[0] == "2"


def test_marking_goes_on_during_a_run_and_not_on_replaced_work(
    course, server, monkeypatch
):
    ann, bo = server.page("ann"), server.page("bo")
    course.hand_in("bo_102_9002_a.ipynb")
    monkeypatch.setattr(run, "require_full_marks", lambda *_: ann.enter("mark", "2"))
    assert [row["score"] for row in course.grade().values()] == ["16", "14"]
    assert "has been replaced" in bo.enter("mark", "1")
    assert not ann.enter("mark", "3") and column(course, "d1") == ["3", ""]


def test_a_locked_sheet_catches_up_with_what_was_typed_in_both(
    course, server, open_sheet, exported, monkeypatch
):
    def locked(*_):
        raise PermissionError

    sheet = open_sheet()
    with monkeypatch.context() as patch:
        patch.setattr(record, "write_table", locked)
        assert not server.page("ann").enter("mark", "3")
        sheet.type("bo", d1=1).save()
        assert "open in another program" in server.get("class").find(id="warning").text
        assert exported() == {"ann": "17", "bo": "11"}
    assert not server.get("class").find(id="warning").text
    assert column(course, "d1") == ["3", "1"]


def test_a_sheet_that_is_saved_during_an_entry_is_not_overwritten(
    course, server, open_sheet, monkeypatch
):
    page = server.page("ann")
    with monkeypatch.context() as patch:
        patch.setattr(
            folder, "withdraw", lambda _: open_sheet().type("bo", d1=1).save()
        )
        page.enter("mark", "3")
    server.folder.publish()
    assert column(course, "d1") == ["3", "1"]


def test_a_bad_sheet_or_a_full_disk_is_reported(
    course, server, open_sheet, monkeypatch
):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    page = server.page("ann")
    open_sheet().type("bo", d1=9).save()
    assert "bo's d1 is '9'" in page.enter("mark", "3")
    assert "bo's d1 is '9'" in server.get("").text and column(course, "d1") == ["", "9"]
    open_sheet().type("bo", d1=1).save()
    server.folder.publish()
    with monkeypatch.context() as patch:
        patch.setattr(record, "replace_file", full)
        assert "No space left" in page.enter("mark", "3")
    assert server.page("ann").was["mark"] == [""]


def test_a_coded_question_is_shown_and_can_be_overridden(course, server):
    page = server.page("bo", "q2")
    work = page.soup.find(id="work")
    assert (
        "square = abs" in work.find(class_="writing").text and "wrong at" in work.text
    )
    assert "np.square(x)" in page.soup.find(id="rubric").text
    page.enter("mark", "3")
    assert column(course, "status")[1] == "graded; q2 set by hand"
    page.enter("mark", "")
    assert column(course, "q2") == ["4", "0"]
    assert "31337" not in (course.out / ".marking/record.json").read_text()


def test_a_group_is_marked_once(course, roster, open_sheet):
    course.hand_in("blue_101_9001_a.ipynb")
    course.hand_in("cy_103_9003_a.ipynb")
    course.grade(
        *roster("Student,ID,Group", "Ann,101,Blue", "Bo,102,Blue", "Cy,103,Red")
    )
    open_sheet().type("Bo", d1=1).grade()
    page = Server(course.out).page("Blue: Ann; Bo")
    assert "The members have “”, “1”" in page.soup.text
    assert not page.enter("mark", "2") and column(course, "d1") == ["2", "2", ""]


def test_only_answers_that_are_blank_everywhere_get_0_together(course, server):
    notebook = course.notebook(written="twice x")
    notebook["cells"].insert(-2, new_code_cell("# a check"))
    course.hand_in("cy.ipynb", notebook)
    course.hand_in("di/a.ipynb")
    course.hand_in("di/proof.pdf", b"%PDF")
    course.grade()
    server.page("bo").enter("mark", "1")
    server.post("zero_blanks", question="d1")
    assert column(course, "d1") == ["0", "1", "", ""]
    work = server.get("").find(id="work")
    assert (work.h1.text, work.code.text) == ("d1: cy", "# a check\n")


def test_kept_comments_keep_their_keys_and_outlast_the_server(course, server):
    for action, text in [
        ("keep", "One"),
        ("keep", "<i>"),
        ("keep", "<i>"),
        ("remove", "One"),
    ]:
        server.post("reuse", question="d1", action=action, text=text)
    again = Server(course.out)
    kept = again.page("bo").soup.select("#kept [data-key]")
    assert [(button["data-key"], button.span.text) for button in kept] == [("B", "<i>")]
    assert not again.page("bo", "q1").soup.select("#kept li")


def test_hidden_names_are_not_sent_to_the_browser(course, server):
    course.hand_in("zelda/a.ipynb")
    course.hand_in("zelda/zelda.pdf", b"%PDF")
    course.hand_in("zelda2.pdf", b"%PDF")
    course.grade()
    server.post("names", hide="true")
    listing = server.get("class")
    links = [link["href"].removeprefix("/token/") for link in listing.select("table a")]
    assert len(links) == 20
    assert not any("zelda" in str(page) for page in [listing, *map(server.get, links)])


def test_only_the_token_s_holder_is_served_and_only_from_the_page(course, server):
    client = server.client
    form = {"question": "d1"}
    for path in ("/", "/class", "/other/class", "/static/desk.js"):
        assert client.get(path).status_code == 403
    assert client.get("/token/class", headers={"Host": "a.example"}).status_code == 400
    for headers in ({}, {"Origin": "null"}, {"Origin": "http://localhost:81"}):
        assert (
            client.post("/token/zero_blanks", data=form, headers=headers).status_code
            == 403
        )
    assert client.get("/token/mathjax/../../__init__.py").status_code == 404
    assert column(course, "d1") == ["", ""]
    headers = client.get("/token/class").headers
    assert (
        "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><style>p{}</style><iframe src=x></iframe>",
        "[a](javascript:alert(1)) <a href=//x.example>b</a> ![c](//x.example/c.png)",
        "<svg onload=alert(1)><image href=x /></svg><math href=x></math><form><input id=mark>",
        '<p id="mark" class="tex" style="color:red" data-action="zero" data-key="j">x</p>',
        '<ol start="$\\" onclick=\\"x$"><li><span class="$x$ picture">$</span><img src=x>$',
        "```python\n</code><img src=x> $a$ \ud800\n```\n\n    $<b>$",
    ],
)
def test_a_student_s_markup_can_run_fetch_and_imitate_nothing(text):
    for tag in BeautifulSoup(markdown(text), "html.parser")():
        assert tag.name in ("p", "em", "ol", "li", "span", "pre", "code")
        assert tag.attrs.keys() <= {"class"}
        classes = tag.get("class", [])
        assert all(
            c.startswith("py-") or (c, tag.name) == ("tex", "span") for c in classes
        )


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$a_1 * b_2$ and $c_1 * d_2$", ["a_1 * b_2", "c_1 * d_2"]),
        ("so\n$$\na\n- b \\\\\n= c\n$$", ["\na\n- b \\\\\n= c\n"]),
        (r"\begin{align*}a&<b\end{align*}", [r"\begin{align*}a&<b\end{align*}"]),
        (r"| $|x|$ |" + "\n|---|", ["|x|"]),
        (r"$\text{if $x_{1}$}$ \\(y\\) \\[z\\]", [r"\text{if $x_{1}$}", "y", "z"]),
        ("$5\n\nand $6, \\$7, `$x$`\n```\n$a\n```\n```\nb$\n```", []),
    ],
)
def test_formulas_are_found_before_markdown_can_spoil_them(text, formulas):
    found = BeautifulSoup(markdown(text), "html.parser").select(".tex")
    assert [html.unescape(formula.text) for formula in found] == formulas


@pytest.mark.parametrize("stored", ["format_1", "format_2"])
def test_an_earlier_release_s_folder_needs_one_more_run(course, stored, capsys):
    shutil.copytree(
        Path(__file__).parent / "stored" / stored, course.out, dirs_exist_ok=True
    )
    assert main(["mark", str(course.out)]) == 1
    assert "Run `unrolled grade` into it once more" in capsys.readouterr().err
    course.grade(source=course.hand_in("late.ipynb"))
    assert Server(course.out).page("Ann Lee").was["mark"] == ["1"]


def test_another_folder_is_refused_and_left_alone(tmp_path, capsys):
    assert main(["mark", str(tmp_path)]) == 1
    assert "not the --out" in capsys.readouterr().err and not list(tmp_path.iterdir())
