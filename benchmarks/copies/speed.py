"""Comparing a class, beside copydetect: python -m benchmarks.copies.speed [SIZE]

Each student reworks one of six answers to each question of chapter 6. A tenth of them
copy the solution instead, and there are a ring of ten and five pairs.
"""

import importlib.util
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.copies.classes import ROOT, independent_answers, renamed, reworked
from unrolled.grading.assignment.master import read_master
from unrolled.grading.copies.pieces import Piece, Sources
from unrolled.grading.copies.report import HandIn, write_copies
from unrolled.grading.marking.runner import Result
from unrolled.grading.marking.store import Results

PATIENCE = 60  # seconds of processor time for copydetect


def make_class(size: int, sources: Sources) -> dict[str, list[Piece]]:
    """Each student's work, under a name that says how it was made."""
    chance = random.Random(0)
    forms = defaultdict(list)
    for pieces in independent_answers("06_lstm").values():
        for piece in pieces:
            forms[piece.question].append(piece)
    # A ring's first member writes what nobody else has: answers to another set.
    rare = [
        p for s in ("07_gru", "10_attention") for p in independent_answers(s).values()
    ]
    works = {f"ring{k}": renamed(rare[0], chance) for k in range(10)}
    for k in range(5):
        works |= {f"pair{k}{side}": renamed(rare[7 + k], chance) for side in "ab"}
    for k in range(size // 10):
        works[f"solution{k}"] = renamed(list(sources.solution), chance)
    for k in range(size - len(works)):
        picked = [chance.choice(answers) for answers in forms.values()]
        works[f"student{k}"] = reworked(picked, chance)
    return works


def store(works: dict[str, list[Piece]], sources: Sources, out: Path) -> list[HandIn]:
    """Write the results that marking would have stored."""
    places = {name: place for place, name in sources.questions_by_place.items()}
    for name, pieces in works.items():
        passages = [
            {
                "text": piece.text,
                "place": places.get(piece.question, ""),
                "kind": "answer" if piece.is_code else "added",
            }
            for piece in pieces
        ]
        Results(out).store(name, Result(elsewhere=passages))
    return [HandIn(name, name, [name], sources) for name in works]


def time_copydetect(works: dict[str, list[Piece]], folder: Path) -> str:
    """Its own command, with its defaults, on the code alone."""
    for name, pieces in works.items():
        code = "\n\n".join(piece.text for piece in pieces if piece.is_code)
        (folder / f"{name}.py").write_text(code, "utf-8")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    finished = subprocess.run(
        [sys.executable, "-m", "copydetect", "-t", ".", "-e", "py", "-a"],
        cwd=folder,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE,) * 2),
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = sum(after[:2]) - sum(before[:2])
    return f"{seconds:.1f} s" + (
        ", and had not finished" if finished.returncode else ""
    )


def main() -> None:
    """Print the processor's time, and who was listed."""
    sources = Sources.of(read_master(ROOT / "solutions/06_lstm.ipynb"))
    size = int(sys.argv[1]) if sys.argv[1:] else 120
    works = make_class(size, sources)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        hand_ins = store(works, sources, out)
        start = time.process_time()
        write_copies(out, "06_lstm", hand_ins, ROOT.glob("chapters/*.ipynb"))
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        index = (out / "copies/index.html").read_text("utf-8")
        print(f"{size} students: {seconds:.1f} s, {peak:.0f} MB")
        for kind in ("ring", "pair", "solution", "student"):
            names = [name for name in works if name.startswith(kind)]
            listed = sum(f">{n} and" in index or f"and {n}<" in index for n in names)
            print(f"  {kind}: {listed} of {len(names)} listed")
        if importlib.util.find_spec("copydetect"):
            print(f"  copydetect: {time_copydetect(works, out)}")


if __name__ == "__main__":
    main()
