"""The package as a user installs it, away from the checkout."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from unrolled.authoring.course import write_course
from unrolled.authoring.notebooks import read_notebook, write_notebook
from unrolled.cli import main
from unrolled.grading.assignment.landmarks import SETUP_HEADING


def files(folder):
    found = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in found}


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_new_and_build_give_the_site(route, install, tmp_path):
    command, course = install(tmp_path, route), tmp_path / "my 课程"
    write_course(tmp_path / "wanted")
    subprocess.run([command, "new", course], cwd=tmp_path, check=True)
    assert files(course) == files(tmp_path / "wanted")
    python = Path(command).with_name("python")
    script = "from unrolled.trained import load_trained; print(load_trained('byte_lm'))"
    card = subprocess.check_output([python, "-c", script], cwd=tmp_path, text=True)
    assert card.startswith("byte_lm: ")
    subprocess.run([command, "build", course], cwd=tmp_path, check=True)
    assert "carousel" in (course / "_build/html/chapters/06_lstm.html").read_text(
        "utf-8"
    )


def test_new_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "README.md").write_text("mine")
    assert main(["new", str(tmp_path)]) == 1
    assert "in use" in capsys.readouterr().err
    assert files(tmp_path) == {Path("README.md"): b"mine"}


def test_build_names_a_folder_that_is_no_course(tmp_path, capsys):
    assert main(["build", str(tmp_path)]) == 1
    assert "`unrolled new DIR`" in capsys.readouterr().err


@pytest.mark.parametrize("minor", [6, 10, 14])
def test_an_unsupported_python_gets_one_sentence(minor, root, tmp_path):
    shutil.copy(root / "tasks.py", tmp_path)
    script = f"import sys, runpy; sys.version_info = (3, {minor}, 0); runpy.run_path('tasks.py')"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    sentence = (
        f"Unrolled needs Python 3.11, 3.12 or 3.13, but this is Python 3.{minor}.\n"
    )
    assert (result.returncode, result.stderr) == (1, sentence)
    assert list(tmp_path.iterdir()) == [tmp_path / "tasks.py"]


def test_an_old_python_can_parse_the_tasks_as_far_as_the_version_check(root):
    ast.parse((root / "tasks.py").read_bytes(), feature_version=(3, 6))


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        (["lab"], ("unrolled", "lab")),
        (["lab", "--update-only"], ("unrolled", "lab", "--update-only")),
        (["site", "--serve"], ("unrolled", "build", "--serve")),
        (["pdf"], ("unrolled", "pdf")),
        (["test"], ("--nbval-current-env",)),
        (["test", "--quick"], ("-m", "not slow")),
    ],
)
def test_each_task_ends_in_its_command(words, ending, root, monkeypatch):
    tasks = runpy.run_path(str(root / "tasks.py"))
    commands = []

    def record(command, **_):
        commands.append(command)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", record)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    args = tasks["make_parser"]().parse_args(words)
    args.task(args)
    assert commands[-1][-len(ending) :] == ending


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A copy from `unrolled new` with one chapter, whose src/ has been edited."""
    course = tmp_path / "course"
    write_course(course)
    for folder in ("chapters", "exercises", "solutions", "projects"):
        shutil.rmtree(course / folder)
    package = course / "src/unrolled"
    (package / "mine.py").write_text("def f():\n    return 41\n")
    (package / "helper.py").write_text("ONE = 1\n")
    (package / "commands/data.py").write_text(
        "def add_commands(add): ...\ndef data(args): print('the copy has no data')\n"
    )
    cells = [
        "# source: unrolled.mine:f",
        "from unrolled.helper import ONE\nprint(f() + ONE)",
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source in cells])
    write_notebook(notebook, course / "chapters/01_mine.ipynb")
    monkeypatch.chdir(course)
    return course


def test_refresh_in_a_copy_shows_and_runs_the_copy_s_code(copy, capfd):
    assert main(["refresh"]) == 0
    shown, run = read_notebook(copy / "chapters/01_mine.ipynb").cells
    assert shown.source.endswith("return 41")
    assert run.outputs[0].text == "42\n"
    assert "the copy has no data" in capfd.readouterr().out


def test_sync_in_a_copy_uses_the_copy_s_set_up_cell_and_reports_a_fault(copy, capfd):
    with (copy / "src/unrolled/authoring/setup_cell.py").open("a") as module:
        module.write("\ndef setup_cell(*_): return SETUP_HEADING + '\\nmine = 1'\n")
    path = copy / "chapters/02_more.ipynb"
    write_notebook(new_notebook(cells=[new_code_cell(SETUP_HEADING)]), path)
    assert main(["sync"]) == 0
    assert read_notebook(path).cells[0].source.endswith("mine = 1")
    path.write_text("{")
    with pytest.raises(SystemExit, match="1"):
        main(["sync"])
    assert "02_more.ipynb is not a notebook" in capfd.readouterr().err


def test_a_copy_whose_sync_erases_answers_is_not_handed_the_command(copy):
    (copy / "src/unrolled/authoring/own_source.py").unlink()
    (copy / "src/unrolled/__main__.py").write_text("raise SystemExit('old code ran')")
    assert main(["sync"]) == 0
    assert "return 41" in read_notebook(copy / "chapters/01_mine.ipynb").cells[0].source


def test_new_copies_a_course_that_has_no_solutions(copy, tmp_path, monkeypatch):
    monkeypatch.setattr("unrolled.authoring.course.installed_course", lambda: copy)
    write_course(tmp_path / "second")
    assert (tmp_path / "second/chapters/01_mine.ipynb").is_file()
    assert not (tmp_path / "second/solutions").exists()
