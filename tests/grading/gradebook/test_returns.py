"""Comments reach their student, and a platform gives each file to its owner alone."""

import io
import json
import re
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from unrolled.grading.gradebook.feedback import Feedback, Line, as_notebook

COMMENT = "- Nearly: $x^2 < 1$ <b>not</b> *so*\nSee [this](http://x.org) & that"
WORKSHEET = "Identifier,Full name,Group,Grade,Last modified (grade),Feedback comments"
GRADEBOOK = "Student,ID,Section,Group"


def contents(course, platform):
    path = course.out / f"{platform}_feedback.zip"
    if not path.exists():
        return {}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def moodle_delivers(course, owners):
    """Each page by its readers. ``owners`` has those of each number that Moodle knows."""
    delivered = {}
    for name, page in contents(course, "moodle").items():
        _, number, *plugin, own_name = name.split("_", 4)
        assert name[0] not in ".~" and "/" not in name
        assert (plugin, own_name) == (["assignfeedback", "file"], "feedback.html")
        if int(number) in owners:
            delivered[owners[int(number)]] = BeautifulSoup(
                page, "html.parser"
            ).main.text
    return delivered


def canvas_delivers(course):
    """Each file by the user and the upload that Canvas takes it for."""
    delivered = {}
    for name, content in contents(course, "canvas").items():
        parts = [part for part in name.split("_") if part != "LATE"]
        assert not parts[-1].startswith("link") and "/" not in name
        numbers = parts[1:] if parts[0] == "anon" else list(filter(str.isdigit, parts))
        delivered[tuple(numbers[:2])] = content
    return delivered


def text_of(notebook):
    notebook = nbformat.reads(notebook.decode(), 4)
    nbformat.validate(notebook)
    return BeautifulSoup(MarkdownIt().render(notebook.cells[0].source), "html.parser")


def test_comments_are_typeset_and_stay_text(course, open_sheet):
    course.hand_in("ann_101_9001_a.ipynb")
    course.grade()
    open_sheet().type(
        "ann", d1=2, Feedback_D1=COMMENT, feedback="Good", comment="lazy"
    ).grade()
    page = BeautifulSoup(course.page("feedback/ann"), "html.parser")
    assert page.math.msup and "<b>not</b> *so*" in page.text and "Good" in page.text
    (row,) = course.table("moodle.csv")
    assert row["Feedback comments"] == (
        r"<p>Good</p><p><strong>d1, 2 of 3:</strong> - Nearly: \(x^2 &lt; 1\) "
        "&lt;b&gt;not&lt;/b&gt; *so*<br>See [this](http://x.org) &amp; that</p>"
    )
    notebook = text_of(canvas_delivers(course)["101", "9001"])
    assert COMMENT in notebook.text and not notebook(["a", "b", "em", "li"])
    assert "lazy" not in page.text + notebook.text + str(row)


def test_a_test_s_message_cannot_leave_its_block_in_the_notebook():
    message = "```\n# <img src=x>\n````"
    line = Line("q_1_", "0 of 1", "", message, "")
    page = text_of(as_notebook(Feedback("t", "s", "", "ok", "", "", (line,), ())))
    assert page.code.text == f"{message}\n" and page.h3.text == "q_1_: 0 of 1"


@pytest.mark.parametrize(
    "headings",
    [
        WORKSHEET,
        "ID,Vollständiger Name,Gruppe,Bewertung,Feedback als Kommentar,Anderes",
        "識別碼,全名,群組,成績,最後修改的(得分),Reworded by the site",
    ],
)
def test_moodle_s_own_comment_is_not_erased(course, roster, open_sheet, headings):
    heading = headings.split(",")[4 if "Anderes" in headings else 5]
    theirs = '"-1,  <i>see me</i>"'
    cells = f"{theirs}," if "Anderes" in headings else f"-,{theirs}"
    for name in ("Ann", "Bo"):
        course.hand_in(f"{name}.ipynb")
    course.grade(
        *roster(headings, f"Participant 1,Ann,,,{cells}", f"Participant 2,Bo,,,{cells}")
    )
    open_sheet().type("Ann", feedback="Good").grade()
    comments = [row[heading] for row in course.table("moodle.csv")]
    assert comments == ["<p>Good</p>", "&#45;1,  <i>see me</i>"]


def test_a_worksheet_with_comments_turned_off_is_pointed_out(
    course, roster, open_sheet, capsys
):
    course.hand_in("Ann.ipynb")
    course.grade(*roster("Identifier,Full name,Grade", "Participant 1,Ann,"))
    open_sheet().type("Ann", feedback="Good").grade()
    assert "turn on Feedback comments" in capsys.readouterr().out


def test_moodle_gives_each_finished_page_to_its_student(course, roster, open_sheet):
    names = {1: "A_2_assignfeedback_file_", 2: ".王/小明", 3: "", 4: "Di"}
    for number in names:
        course.hand_in(f"Participant_{number}_assignsubmission_file/a.ipynb")
    course.grade(
        *roster(WORKSHEET, *(f"Participant {k},{n}" for k, n in names.items()))
    )
    sheet = open_sheet()
    for number, name in enumerate(list(sheet.rows)[:3], 1):
        sheet.type(name, d1=1, feedback=f"for {number}")
    sheet.grade()
    pages = moodle_delivers(course, {k: k for k in names})
    assert {k: re.findall(r"for (\d)", page) for k, page in pages.items()} == {
        k: [str(k)] for k in (1, 2, 3)
    }
    assert not contents(course, "canvas")


@pytest.fixture
def teams(roster):
    members = ["11,Ann,Blue", "12,Bo,Blue", "13,Cy,Red", "14,Di,Red", "15,Ed,Gold"]
    return roster(WORKSHEET, *(f"Participant {member}" for member in members))


def test_no_release_of_moodle_gives_a_group_s_page_to_another(
    course, teams, open_sheet, capsys
):
    for folder in ("Blue_7", "Red_11"):  # 11 is also Ann's number
        course.hand_in(f"{folder}_assignsubmission_file/a.ipynb")
    course.hand_in("Ed.ipynb")  # by email. 15 may be any group's number
    course.grade(*teams)
    pages = moodle_delivers(course, {7: "Blue", 11: "Red", 15: "another"})
    assert list(pages) == ["Blue"] and "quiz: Blue" in pages["Blue"]
    assert moodle_delivers(course, dict.fromkeys(range(11, 16))) == {}
    said = capsys.readouterr().out
    assert "leaves out Cy; Di, since" in said and "leaves out Ed, since" in said
    open_sheet().type("Bo", feedback="You did little").grade()
    assert not contents(course, "moodle")


def test_a_group_s_work_that_is_settled_by_hand_has_no_safe_number(
    course, roster, open_sheet
):
    course.hand_in("Blue_7_assignsubmission_file/a.ipynb")
    course.grade(*roster("Identifier,Full name,Grade", "Participant 11,Ann,"))
    assert open_sheet().type("Blue", student="Ann").grade()["Ann"]["score"] == "14"
    assert not contents(course, "moodle")


def test_an_older_moodle_s_groups_go_by_each_member_s_number(course, teams):
    for folder in ("Blue-Ann_11", "Blue-Bo_12"):
        course.hand_in(f"{folder}_assignsubmission_file_/a.ipynb")
    course.grade(*teams)
    pages = moodle_delivers(course, {11: "Ann", 12: "Bo"})
    assert len(pages) == 2 and all(f"quiz: {name}" in pages[name] for name in pages)


def test_canvas_gets_a_file_of_the_kind_that_was_uploaded(course, roster, capsys):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("a.ipynb", json.dumps(course.notebook()))
    course.hand_in("leeann_LATE_101_9001_link 2_3.ipynb")
    course.hand_in("007_102_9002_a.zip", archive.getvalue())
    course.hand_in("Cy.ipynb")
    course.hand_in("di_104_9004_a.pdf", b"%PDF")
    course.grade(
        *roster(GRADEBOOK, '"Lee, Ann",101,A', "007,102,A", "Cy,103,A", "Di,104,A")
    )
    files = canvas_delivers(course)
    assert files.keys() == {("101", "9001"), ("102", "9002")}
    assert text_of(files["101", "9001"]).h1.text == "quiz: Lee, Ann"
    page = zipfile.ZipFile(io.BytesIO(files["102", "9002"])).read("feedback.html")
    assert page.decode() == course.page("feedback/007")
    assert "leaves out Cy, since" in capsys.readouterr().out


def test_canvas_does_not_give_the_uploader_another_s_feedback(
    course, roster, open_sheet
):
    course.hand_in("bo_102_9002_Ann Lee.ipynb")
    course.grade(*roster(GRADEBOOK, "Ann Lee,101,A", "Bo,102,A"))
    assert (
        open_sheet().type("bo", student="Ann Lee").grade()["Ann Lee"]["score"] == "14"
    )
    assert not contents(course, "canvas")


def test_canvas_s_group_gets_one_file_if_it_suits_every_member(
    course, roster, open_sheet
):
    course.hand_in("team_1_101_9001_a.ipynb")
    course.grade(*roster(GRADEBOOK, "Ann,101,A,Team 1", "Bo,102,A,Team 1"))
    ((numbers, notebook),) = canvas_delivers(course).items()
    assert numbers == ("101", "9001") and text_of(notebook).h1.text == "quiz: Team 1"
    open_sheet().type("Bo", score=3).grade()
    assert not contents(course, "canvas")


def test_anonymous_work_is_returned_once_it_is_finished(course, open_sheet, exported):
    course.hand_in("anon_Qx7Lp_9001_a.ipynb")
    course.hand_in("LATE_anon_12345_9002_a.ipynb")
    course.grade()
    assert canvas_delivers(course).keys() == {("Qx7Lp", "9001"), ("12345", "9002")}
    open_sheet().type("anon_12345", d1=2).grade()
    ((numbers, notebook),) = canvas_delivers(course).items()
    assert numbers == ("12345", "9002") and "16 of 17" in text_of(notebook).text
    assert "not final" not in text_of(notebook).text and not exported()
