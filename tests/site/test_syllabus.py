"""The syllabuses in docs/syllabus.md are true to the chapters and their exercises."""

import re

import pytest
from unrolled_sources import read_page


@pytest.mark.parametrize(("title", "weeks"), [("Fourteen", 14), ("Six", 6)])
def test_each_week_can_be_taught_as_written(root, title, weeks):
    def page(folder, number):
        name = "practice" if number == "P" else f"{int(number):02}_*"
        (path,) = (root / folder).glob(f"{name}.ipynb")
        return read_page(f"{folder}/{path.stem}", path)

    def prose(folder, number):
        return page(folder, number).prose

    text = (root / "docs/syllabus.md").read_text("utf-8")
    section = text.partition(f"## {title} weeks\n")[2].partition("\n#")[0]
    rows = [row.split(" | ") for row in re.findall(r"^\| (\d.*) \|", section, re.M)]
    assert {int(row[0]) for row in rows} == set(range(1, weeks + 1))
    read = set()
    for week_number, reading, board, _, homework in rows:
        chapters = re.findall(r"(\d+)\. ", reading) or ["P"]
        for chapter in chapters:
            assert set(page("chapters", chapter).needs) <= read, reading
            name = page("chapters", chapter).name
            read.add(name)
            if week_number != "14":  # the seminar, in which the students lecture
                assert (root / f"slides/{name.removeprefix('chapters/')}.md").is_file()
        week = "".join(prose("chapters", chapter) for chapter in chapters)
        for equation in re.findall(r"\((\w+\.\d+)\)", board):
            assert f"\\tag{{{equation}}}" in week
        number, code, derivations, hours = re.fullmatch(
            r"set (\d+|P): (\d+) \+ (\d+) points, (\S+) h", homework
        ).groups()
        assert number in chapters
        assert re.search(
            rf"worth {code} points and the .*? {derivations}\. Allow about {hours} hour",
            prose("solutions", number),
        ), homework
