import openpyxl
import pytest

from unrolled.grading import GradingError
from unrolled.grading.submissions.roster import read_roster

CLEAN = "Name,Student ID,Email\nJosé Núñez,0012345,jose@example.org\n王小明,20260002,w@example.org\n"


@pytest.fixture
def read(tmp_path):
    def read(data, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(
            data if isinstance(data, bytes) else data.encode()
        )
        return read_roster(tmp_path / "roster.csv", encoding).people

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        "Deep learning, spring,\n\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        f"~~~\n{CLEAN}~~~\n",
        CLEAN.replace("Email\n", "Email\n----,----------,-----\n"),
        CLEAN.replace("Name,Student ID", "NAME,student_id"),
        CLEAN.replace("Name,Student ID,Email", "姓名,学号,邮箱"),
        CLEAN.replace(
            "Name,Student ID,Email", "Ｎａｍｅ,Matrikelnummer,E-Mail-Adresse"
        ),
        CLEAN.replace("20260002", "20260002.0"),
        CLEAN.replace(",", ";").replace("20260002", "20260002,00"),
        CLEAN.replace("Email", "Email,Note").replace("org\n", 'org,a 5" disk\n'),
        pytest.param(
            CLEAN.replace("Email", "Email,Essay").replace(
                "org\n", f"org,{'x' * 200_000}\n"
            ),
            id="long cell",
        ),
    ],
)
def test_a_roster_as_excel_saves_it_reads_as_a_clean_one(read, saved):
    assert [person.name for person in read(CLEAN)] == ["José Núñez", "王小明"]
    assert read(saved) == read(CLEAN)


def test_a_student_with_dashes_for_a_name_is_kept(read):
    people = read(CLEAN.replace("王小明", "---"))
    assert [person.details["number"] for person in people] == ["0012345", "20260002"]


def test_a_workbook_reads_as_a_clean_one(read, tmp_path):
    book = openpyxl.Workbook()
    for line in CLEAN.splitlines():
        book.active.append(
            [int(c) if c.startswith("2026") else c for c in line.split(",")]
        )
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx", "utf-8").people == read(CLEAN)


def test_a_code_page_is_never_guessed(read):
    text = "姓名\n王小明\n"
    assert read(text.encode("gbk"), "cp936") == read(text)
    with pytest.raises(GradingError, match="CSV UTF-8"):
        read(text.encode("gbk"))
    assert (
        read(text.encode("gbk"), "gbk")
        == read(text.encode("utf-8-sig"), "gbk")
        == read(text)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no heading"),
        ("Ann\nBo\n", "no heading"),
        ("name\n", "no students"),
        ("name\nAnn\nAnn\n", "Ann twice"),
        ("name,id\nAnn,1\nBo,1\n", "1 twice"),
        ("name,id\nLee, Ann,1\n", "more cells"),
        ('name,id\n"Ann,1\nBo,2\n', "quotation mark .* line 2"),
        ('name,id,note\nAnn,1,\nBo,2,"good" work\n', "quotation mark .* line 3"),
        ('name;id;note\nAnn;1;"late\nBo;2;\n', "quotation mark .* line 2"),
        ("name,id\nAnn,2.02601E+11\n", "rounded"),
        ("name,full name\nAnn,Ann Lee\n", "keep one"),
        ("Identifier,Full name\nParticipant 1,Ann\nTotal,1\n", "'Total' is not one of"),
    ],
)
def test_a_doubtful_roster_gets_its_cause(read, text, cause):
    with pytest.raises(GradingError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("First name,Last name\nAda,Okoro", "Ada Okoro"),
        ("Name,Vorname\nOkoro,Ada", "Ada Okoro"),
        ("Nom,Prénom\nOkoro,Ada", "Ada Okoro"),
        ("Nombre,Apellido(s)\nAda,Okoro", "Ada Okoro"),
        ("Name,Surname\nAda Okoro,Okoro", "Ada Okoro"),
        (
            "LastName,FirstName,ID,Section\n    Points Possible,,,\n"
            "Okoro,Ada,4101,A\nStudent,Test,4999,A",
            "Okoro, Ada",
        ),
    ],
)
def test_a_name_in_two_columns_is_put_together(read, text, name):
    assert [person.name for person in read(text)] == [name]
