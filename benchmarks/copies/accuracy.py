"""Copies found and false alarms: python -m benchmarks.copies.accuracy [SET ...]

The thresholds were set with 06_lstm in view, and not with the other two sets.
"""

import random
import sys
from collections import Counter
from itertools import combinations

from benchmarks.copies.classes import DISGUISES, ROOT, independent_answers
from unrolled.grading.assignment.master import read_master
from unrolled.grading.copies.clusters import SOLUTION, Notebook, find_clusters
from unrolled.grading.copies.fingerprints import shown_in
from unrolled.grading.copies.pieces import Piece, Sources

HELD_OUT = ["07_gru", "10_attention"]


def measure(name: str, hits: Counter[str], trials: Counter[str]) -> None:
    """Add one set's outcomes to the counts."""
    sources = Sources.of(read_master(ROOT / f"solutions/{name}.ipynb"))
    shown = shown_in(ROOT.glob("chapters/*.ipynb"))
    authors = independent_answers(name)
    chance = random.Random(0)

    def clusters(works: dict[str, list[Piece]]) -> list[set[str]]:
        notebooks = [Notebook(who, work, sources) for who, work in works.items()]
        return [
            {*cluster.names, SOLUTION} if cluster.is_solution else {*cluster.names}
            for cluster in find_clusters(notebooks, shown)
        ]

    def count(what: str, pair: set[str], found: list[set[str]]) -> None:
        trials[what] += 1
        hits[what] += any(
            pair <= each and (SOLUTION in pair) == (SOLUTION in each) for each in found
        )

    for size in (3, len(authors)):
        for names in combinations(authors, size):
            found = clusters({who: authors[who] for who in names})
            for pair in combinations(names, 2):
                count(f"false alarm, a pair in a class of {size}", {*pair}, found)
            for who in names:
                what = f"false alarm, like the solution in a class of {size}"
                count(what, {who, SOLUTION}, found)
    originals = authors | {SOLUTION: list(sources.solution)}
    for disguise in DISGUISES:
        for who, original in originals.items():
            if copy := disguise(original, chance):
                found = clusters(authors | {"copier": copy})
                what = f"found, {disguise.__name__}"
                count(what, {who, "copier"}, found)


def main() -> None:
    """Print the counts over the sets that are named, or else those held out."""
    hits, trials = Counter[str](), Counter[str]()
    for name in sys.argv[1:] or HELD_OUT:
        measure(name, hits, trials)
    for what, total in trials.items():
        print(f"{what}: {hits[what]} of {total}")


if __name__ == "__main__":
    main()
