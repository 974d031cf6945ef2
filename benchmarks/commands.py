"""Every command that users call, in a new copy of the course.

python -m benchmarks.commands [WORD ...]
"""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pandas as pd

from benchmarks.grading import ASSIGNMENT, write_class
from benchmarks.timing import describe_machine
from unrolled.authoring.course import find_master, write_course
from unrolled.data import load_wikitext
from unrolled.grading.assignment.master import read_master


class Command(NamedTuple):
    """Python's arguments for a job, and for a peer that does it. {n} counts the runs."""

    name: str
    ours: str
    peer_name: str = ""
    peer: str = ""
    runs: int = 3


READ = "from unrolled.data import read_series as r; r('s.csv', time='Date', value='N')"
PANDAS = "import pandas; pandas.read_csv('s.csv', parse_dates=['Date'], index_col=0)"
COMMANDS = [
    Command("--version", "-m unrolled --version", "Otter", "-m otter --version", 9),
    Command("new", "-m unrolled new ../copy{n}"),
    Command("data, with a full cache", "-m unrolled data"),
    Command("lab, the first time", "-m unrolled lab --update-only", runs=1),
    Command("lab, with nothing to update", "-m unrolled lab --update-only"),
    Command("sync", "-m unrolled sync"),
    Command(
        "refresh 25",
        "-m unrolled refresh chapters/25_graphs.ipynb",
        "running it by nbconvert",
        "-m nbconvert --execute --to notebook --stdout chapters/25_graphs.ipynb",
        runs=1,
    ),
    Command(
        "assign",
        f"-m unrolled assign {ASSIGNMENT} --out ../handout{{n}}",
        "Otter",
        f"-m otter assign --no-pdfs --no-run-tests solutions/{ASSIGNMENT}.ipynb ../o{{n}}",
    ),
    Command(
        "grade, one notebook", f"-m unrolled grade {ASSIGNMENT} one --out ../a{{n}}"
    ),
    Command(
        "grade, 30", f"-m unrolled grade {ASSIGNMENT} many --out ../b{{n}}", runs=1
    ),
    Command(
        "grade, the same 30 again", f"-m unrolled grade {ASSIGNMENT} many --out ../b0"
    ),
    Command("template", "-m unrolled template ../quiz{n}.ipynb"),
    Command("problem", "-m unrolled problem cell {n} --out ../practice"),
    Command(
        "assign, a problem for each of 120",
        "-m unrolled assign cell --roster roster.csv --secret 'for the benchmark only' "
        "--out ../hw{n}",
        runs=1,
    ),
    Command("slides, one deck", "-m unrolled slides 06"),
    Command("slides, all", "-m unrolled slides"),
    Command("slides, one deck as a PDF", "-m unrolled slides 06 --pdf", runs=1),
    Command("build", "-m unrolled build", runs=1),
    Command("pdf, with its build", "-m unrolled pdf", runs=1),
    Command(
        "pretrain, on 200 kB",
        "-m unrolled.pretrain text.txt --out ../elmo{n}.safetensors",
        runs=1,
    ),
    Command("load_mnist", "-c 'from unrolled.data import load_mnist; load_mnist()'"),
    Command("read_series, 100,000 rows", f'-c "{READ}"', "read_csv", f'-c "{PANDAS}"'),
]


def prepare(course: Path) -> None:
    """A copy of the course, with a class, a roster, a text and a series in it."""
    write_course(course)
    master = read_master(find_master(ASSIGNMENT))
    write_class(master, course / "one", 1)
    write_class(master, course / "many", 30)
    students = [{"Name": f"Student {n}", "Student ID": 1000 + n} for n in range(120)]
    pd.DataFrame(students).to_csv(course / "roster.csv", index=False)
    text = bytes(load_wikitext().valid).decode()[:200_000]
    (course / "text.txt").write_text(text, encoding="utf-8")
    hours = pd.date_range("2010", periods=100_000, freq="h", name="Date")
    pd.Series(range(len(hours)), hours, name="N").to_csv(course / "s.csv")


def seconds(arguments: str, runs: int, folder: Path) -> float:
    """The median time, from Python's start to its end."""
    times = []
    for n in range(runs):
        command = [sys.executable, *shlex.split(arguments.format(n=n))]
        start = time.perf_counter()
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if result.returncode:
            raise RuntimeError(f"{arguments} failed:\n{result.stderr}")
    return median(times)


def main(words: list[str]) -> None:
    """Print a row for each command whose name has one of ``words``, or for all."""
    print(describe_machine(), end="\n\n")
    print("| Command | Seconds | Peer | Its seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        prepare(course := Path(folder, "course"))
        for name, ours, peer_name, peer, runs in COMMANDS:
            if not words or any(word in name for word in words):
                own = f"{seconds(ours, runs, course):.3g}"
                theirs = f"{seconds(peer, runs, course):.3g}" if peer else ""
                print(f"| {name} | {own} | {peer_name} | {theirs} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
