"""Moodle's grading worksheet in each language, there and back."""

import csv
import io

import pytest

from unrolled.grading.submissions.worksheet import late_part

# The headings, with the identifier, the grade and its date marked by a star.
# Then the word for a participant, a late student's status, and the maximum grade.
WORKSHEETS = {
    "en": (
        "*Identifier|Full name|Email address|Status|Group|*Grade|Maximum grade|"
        "Last modified (submission)|*Last modified (grade)|Feedback comments",
        "Participant ",
        "Submitted for grading - 2 days 3 hours late",
        "17.00",
    ),
    "de": (
        "*ID|Vollständiger Name|E-Mail-Adresse|Status|Gruppe|*Bewertung|Bestwertung|"
        "Zuletzt geändert (Abgabe)|*Zuletzt geändert (Bewertung)|Feedback als Kommentar",
        "Teilnehmer/in",
        "Zur Bewertung abgegeben - 2 Tage zu spät -  - ",
        "17,00",
    ),
    "fr": (
        "*Identifiant|Nom complet|Adresse de courriel|Statut|Groupe|*Note|Note maximale|"
        "Dernière modification (travail remis)|*Dernière modification (note)|Commentaires",
        "Participant",
        "Remis pour évaluation - En retard de 2 jours",
        "17,00",
    ),
    "es": (
        "*Identificador|Nombre completo|Dirección de correo|Estado|Grupo|*Calificación|"
        "Calificación máxima|Última modificación (entrega)|"
        "*Última modificación (calificación)|Comentarios",
        "Participante",
        "Enviado para calificar - 2 días después",
        "17,00",
    ),
    "es_mx": (
        "*Identificador|Nombre reescrito|Correo reescrito|Estatus|Grupo|*Calificación|"
        "Calificación máxima|Última modificación (entrega)|"
        "*Última modificación (calificación)|Comentarios",
        "Participante",
        "Enviado para calificar - 2 días después - Calificado",
        "17.00",
    ),
    "zh_cn": (
        "*标识符|全名|Email地址|状态|小组|*成绩|最高分|上次修改（作业）|*上次修改（评分）|评语",
        "参与人",
        "已提交请评分 - 迟2 天",
        "17.00",
    ),
    "zh_cn, older": (
        "*识别码|全名|Email地址|状态|群组|*成绩|最高成绩|最后修改（学生）|*最后修改（教师）|评语",
        "参与者",
        "已经提交 - 2 天之后",
        "17.00",
    ),
    "zh_tw": (
        "*識別碼|全名|電子郵件|狀態|群組|*成績|最高成績|最後修改的(作業)|*最後修改的(得分)|評語",
        "參與者",
        "已繳交，等待評分中 - 過期2 日",
        "17.00",
    ),
}


def write_roster(course, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    path = course.master.parent / "roster.csv"
    path.write_text(text.getvalue(), "utf-8-sig", newline="")
    return path


@pytest.mark.parametrize("language", WORKSHEETS)
def test_each_member_gets_their_group_s_mark_in_the_worksheet_s_terms(course, language):
    headings, word, late, most = WORKSHEETS[language]
    needed = [heading[1:] for heading in headings.split("|") if heading[0] == "*"]
    header = headings.replace("*", "").split("|")
    roster = write_roster(
        course,
        [
            header,
            [
                f"{word}12",
                "Bo Lind",
                "b@x.org",
                late,
                "Blue",
                "",
                most,
                "-",
                "-",
                "Good",
            ],
            [f"{word}13", "Cy Sato", "c@x.org", "", "Red", "", most, "-", "5 May", ""],
            [f"{word}14", "王小明", "w@x.org", "", "Red", "", most, "-", "-", ""],
        ],
    )
    course.hand_in("Blue_13_assignsubmission_file/a.ipynb")
    course.hand_in("Red_12_assignsubmission_file/a.ipynb", square="square = abs")
    rows = course.grade("--roster", roster)
    assert {name: row["status"] for name, row in rows.items()} == {
        "Bo Lind": "graded; handed in late",
        "Cy Sato": "graded",
        "王小明": "graded",
    }
    sheet = course.out / "grades.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",\r\n", b",0.5\r\n"))
    course.grade()  # the worksheet is remembered
    exported = course.table("moodle.csv")
    assert [[row[heading] for heading in needed] for row in exported] == [
        [f"{word}12", f"14{most[2]}5", "-"],
        [f"{word}13", f"10{most[2]}5", "5 May"],
        [f"{word}14", f"10{most[2]}5", "-"],
    ]
    assert exported[0][header[2]] == "b@x.org"
    assert header[-1] not in exported[0]  # an empty comment would erase Moodle's


def test_a_column_that_moodle_needs_is_supplied_in_the_worksheet_s_language(course):
    roster = write_roster(course, [["ID", "Bewertung"], ["Teilnehmer/in501", ""]])
    course.hand_in("Teilnehmerin_501_assignsubmission_file/a.ipynb")
    course.grade("--roster", roster)
    assert course.table("moodle.csv") == [
        {
            "ID": "Teilnehmer/in501",
            "Bewertung": "14",
            "Bestwertung": "14",
            "Zuletzt geändert (Bewertung)": "-",
        }
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["ID,Volledige naam,E-mailadres,Cijfer", "Deelnemer 5,Bo Lind,b@x.org,"],
        ["Identyfikator,Osoba,E-mail,Ocena", "Uczestnik5,Bo Lind,b@x.org,"],
        ["Identificador,Nome completo,E-mail,Nota", "Participante5,Bo Lind,b@x.org,"],
    ],
)
def test_a_worksheet_in_another_language_is_refused_with_nothing_stored(
    course, lines, capsys
):
    course.hand_in("Bo Lind_5_assignsubmission_file/a.ipynb")
    roster = write_roster(course, [line.split(",") for line in lines])
    assert course.run("--roster", roster) == 1
    assert "English, German, French, Spanish or Chinese" in capsys.readouterr().err
    assert [path.name for path in course.out.iterdir()] == [".marking"]
    assert not (course.out / ".marking/record.json").exists()


def test_moodle_s_numbers_are_exported_only_once_a_worksheet_explains_them(course):
    course.hand_in("Blue_13_assignsubmission_file/a.ipynb")
    assert "give the grading worksheet" in course.grade()["Blue"]["status"]
    assert course.table("moodle.csv") == []
    sheet = course.out / "grades.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",\r\n", b",2\r\n"))
    members = [["Participant 1", "Bo", "Blue"], ["Participant 2", "Cy", "Blue"]]
    roster = write_roster(course, [["Identifier", "Full name", "Group"], *members])
    assert list(course.grade("--roster", roster)) == ["Bo", "Cy"]
    assert [
        (row["Identifier"], row["Grade"]) for row in course.table("moodle.csv")
    ] == [
        ("Participant 1", "16"),
        ("Participant 2", "16"),
    ]


@pytest.mark.parametrize(
    "status",
    [
        "Submitted for grading - Graded",
        "Submitted for grading -  - ",
        "Submitted for grading - Extension granted until: Monday, 5 January 2026, 9:00 AM",
        "No submission - Assignment is overdue by: 2 days",
        "已提交请评分 - 延期到：2026年1月5日",
    ],
)
def test_no_other_status_is_taken_for_lateness(status):
    assert not late_part(status)
