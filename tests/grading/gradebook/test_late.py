"""A late rule is applied to the live total, and only where the lateness is known."""

from datetime import datetime

import pytest

from unrolled.grading import GradingError
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.lateness import judge
from unrolled.grading.gradebook.times import read_time

DEADLINE = "2027-03-26 17:00 Europe/London"  # the clocks go forward on the 28th
RULE = LateRule(DEADLINE, "10%/day")
DAILY = ("--late-penalty", "10%/day")
HEADINGS = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)"


def judged(rule=RULE, typed=(), notes=(), **details):
    entry = Entry("ann", details, ["a.ipynb"], list(notes), by_hand=dict(typed))
    late = judge(entry, rule, 100)
    return None if late.query else late.points


@pytest.mark.parametrize(
    ("submitted", "extension", "points"),
    [
        ("2027-03-26T17:00", "", 0),
        ("2027-03-26 17:01", "", 10),
        ("2027-03-27T17:00", "", 10),
        ("2027-03-28T17:30", "", 20),  # 47.5 hours, though the clock says 48.5
        ("2027-03-28T17:30Z", "", 30),
        ("2027-03-27T01:30+09:00", "", 0),
        ("27 March 2027, 5:01 PM", "", 20),
        ("2 days late", "", 20),
        ("２d 1h", "", 30),
        ("On Time", "", 0),
        ("30 days", "", 100),
        ("3 days late", "2 days", 10),
        ("3 days late", "1 week", 0),
        ("3 days late", "Waived", 0),
        ("2027-03-30T09:00", "2027-03-30T09:00", 0),
        ("2027-03-30T09:01", "2027-03-30T09:00", 10),
        ("03/04/2027 17:00", "", None),
        ("27/03/2027 17:00", "", None),
        ("2027-03-27", "", None),
        ("2027-02-30T10:00", "", None),
        ("2", "", None),
        ("2 days early", "", None),
        ("-2 days", "", None),
        ("2 days late", "yes", None),
    ],
)
def test_what_is_typed_is_read_or_queried(submitted, extension, points):
    assert judged(typed={"submitted": submitted, "extension": extension}) == points


def test_a_typed_time_needs_a_deadline_and_one_meaning():
    typed = {"submitted": "2027-10-31T01:30"}  # which came twice in London
    assert judged(LateRule(penalty="10%/day"), typed) is None
    assert judged(LateRule("2027-10-31 00:00 Europe/London", "1/hour"), typed) is None
    assert judged(LateRule("2027-10-31 00:00 Europe/London", "1/day"), typed) == 1


@pytest.mark.parametrize(
    ("rule", "points"),
    [
        ({"penalty": "25%"}, 25),
        ({"penalty": "0,5 points an hour"}, 25),
        ({"penalty": "10% per day", "cap": "15%"}, 15),
        ({"penalty": "10%/day", "cap": "4"}, 4),
        ({"penalty": "10%/day", "grace": "50 hours"}, 0),
        ({"penalty": "10%/day", "grace": "49h"}, 30),
        ({"deadline": DEADLINE}, 0),
    ],
)
def test_the_rule_s_parts(rule, points):
    assert judged(LateRule().changed(rule), {"submitted": "50 hours late"}) == points


@pytest.mark.parametrize(
    "rule",
    [
        {"deadline": "2027-03-01 17:00"},
        {"deadline": "2027-03-01 Europe/London"},
        {"deadline": "01/03/2027 17:00 Europe/London"},
        {"deadline": "2027-03-01 17:00 London"},
        {"deadline": "2027-03-01 17:00 Europe"},
        {"deadline": "2027-03-28 01:30 Europe/London"},
        {"penalty": "110%"},
        {"penalty": "10%/month"},
        {"cap": "5/day"},
        {"grace": "15"},
    ],
)
def test_a_rule_that_needs_a_guess_is_refused(rule):
    with pytest.raises(GradingError, match="will not do"):
        LateRule().changed(rule)


@pytest.mark.parametrize(
    ("part", "points"),
    [
        ("30 secs late", 10),
        ("23 hours 59 mins late", 10),
        ("1 day late", 20),  # Moodle has dropped the minutes
        ("2 days 3 hours late", 30),
        ("2 Tage 3 Stunden zu spät", 30),
        ("En retard de 5 min 3 s", 10),
        ("1 día 2 horas después", 20),
        ("迟2 天 1 小时", 30),
        ("過期3 小時 5 分鐘", 10),
        ("1 year 2 days late", None),
        ("2 dagen te laat", None),
        ("Graded", 0),
    ],
)
def test_moodle_s_status_says_how_late(part, points):
    assert judged(status=f"Submitted - {part}") == points


@pytest.mark.parametrize(
    "time",
    [
        "Saturday, 27 March 2027, 6:05 PM",
        "Samstag, 27. März 2027, 18:05",
        "samedi 27 mars 2027, 18:05",
        "sábado, 27 de marzo de 2027, 18:05",
        "2027年03月27日 星期六 18:05",
        "2027年 03月 27日(週六) 下午 6:05",
    ],
)
def test_moodle_s_time_is_read_in_each_language(time):
    assert read_time(time) == datetime(2027, 3, 27, 18, 5)


@pytest.mark.parametrize(
    ("status", "time", "points"),
    [
        ("Submitted - 1 day 1 hour late", "27 March 2027, 6:05 PM", 20),
        ("Submitted - 20 secs late", "26 March 2027, 5:00 PM", 10),
        ("Submitted", "26 March 2027, 5:00 PM", 0),
        ("Submitted", "26 March 2027, 12:30 AM", 0),
        ("Submitted", "26 March 2027, 5:30 PM", None),  # an override, or another zone
        ("Submitted - 1 hour late", "26 March 2027, 4:00 PM", None),
        ("Submitted - Extension until: 30 March 2027", "29 March 2027, 9:00 AM", 0),
        ("", "26 March 2027, 5:30 PM", 10),
        ("No submission", "-", None),
    ],
)
def test_moodle_s_account_is_held_against_the_deadline(status, time, points):
    assert judged(status=status, submitted=time) == points


def test_canvas_s_late_work_waits_for_its_time(course, open_sheet, exported, capsys):
    course.hand_in("ann_LATE_101_9001_a.ipynb")
    course.hand_in("bo_102_9002_a.ipynb")
    assert "Canvas does not say how late" in course.grade(*DAILY)["ann"]["status"]
    assert exported() == {"bo": "14"}
    open_sheet().type("ann", submitted="2027-03-27T19:00").grade("--deadline", DEADLINE)
    assert exported() == {"ann": "11.2", "bo": "14"}
    said = capsys.readouterr().out
    assert "it will penalise them again" in said and "whatever the deadline" in said
    open_sheet().type("ann", submitted="").grade("--late-penalty", "50%")
    assert exported()["ann"] == "7"  # how late makes no difference
    course.grade("--late-penalty", "none")
    assert exported()["ann"] == "14"


@pytest.fixture
def late_ann(course, roster):
    course.hand_in("Ann_1_assignsubmission_file/a.ipynb")
    lines = [
        'Participant 1,Ann,Submitted - 1 day 2 hours late,,17.00,"27 March 2027, 7:30 PM"'
    ]
    return course.grade(*roster(HEADINGS, *lines), *DAILY, "--deadline", DEADLINE)[
        "Ann"
    ]


def test_the_penalty_follows_later_marks_and_is_shown(
    course, late_ann, open_sheet, exported
):
    assert (late_ann["score"], late_ann["late_penalty"]) == ("11.2", "2.8")
    row = open_sheet().type("Ann", d1=3).grade()["Ann"]
    assert (row["late_penalty"], exported()) == ("3.4", {"Ann": "13.6"})
    for page in ("feedback/Ann", "summary"):
        assert "1 day 2 hours late" in course.page(page) and DEADLINE in course.page(
            page
        )
    assert "add up to 17, less a penalty of 3.4" in course.page("feedback/Ann")
    open_sheet().type("Ann", extension="1 day").grade()
    assert exported() == {"Ann": "15.3"}
    open_sheet().type("Ann", q1=0, q2=0, q3=0, d1=1).grade()
    assert exported() == {"Ann": "0"}


@pytest.mark.parametrize("score", ["9", "14"])
def test_a_typed_score_is_not_penalised(late_ann, open_sheet, exported, score):
    row = open_sheet().type("Ann", score=score).grade()["Ann"]
    assert (exported(), row["late_penalty"]) == ({"Ann": score}, "")
    assert (
        "set by hand"
        not in open_sheet().type("Ann", score=11.2).grade()["Ann"]["status"]
    )
    open_sheet().type("Ann", d1=3).grade()
    assert exported() == {"Ann": "13.6"}


def test_a_new_notebook_does_not_inherit_the_time(
    course, late_ann, open_sheet, exported
):
    course.hand_in("Ann_1_assignsubmission_file/a.ipynb", square="square = abs")
    assert "an earlier notebook's" in course.grade()["Ann"]["status"] and not exported()
    open_sheet().type("Ann", status="").grade()
    assert exported() == {"Ann": "7.2"}


def test_another_roster_does_not_forgive_lateness(course, late_ann, roster, exported):
    course.grade(*roster("Identifier,Full name", "Participant 1,Ann"))
    assert exported() == {"Ann": "11.2"}


def test_work_with_no_time_is_pointed_out_and_a_bad_rule_changes_nothing(
    course, capsys
):
    course.hand_in("ann.ipynb")
    rows = course.grade(*DAILY)
    assert "1 count as on time" in capsys.readouterr().out
    assert course.run("--deadline", "1/3/27") == 1
    assert "a time zone" in capsys.readouterr().err and course.grade() == rows


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([HEADINGS, 'Participant 1,ann,,,"100,00",-'], "the assignment out of 100"),
        ([HEADINGS, "Participant 1,ann,,,17.00,-"], "until the derivations are marked"),
        ([HEADINGS, "Participant 1,ann,,,14.00,-"], ""),
        (
            ["Student,A (1),The Quiz (2)", "Points Possible,14,10", "ann"],
            "The Quiz out of 10",
        ),
        (["Student,A (1),B (2)", "Points Possible,5,10", "ann"], "no assignment with"),
        (["Student,A (1),B (2),Total", "Points Possible,5,14,(read only)", "ann"], ""),
    ],
)
def test_another_maximum_is_pointed_out(course, roster, capsys, lines, said):
    course.hand_in("ann.ipynb")
    course.grade(*roster(*lines))
    for text in (capsys.readouterr().out, course.page("summary")):
        assert said in text and ("The roster" in text) == bool(said)
