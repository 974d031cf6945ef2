"""What refusing shortcuts adds to marking: python -m benchmarks.watch

Each set's solutions are marked with their rules and without, in turn.
"""

import resource
import statistics

from benchmarks.timing import describe_machine
from unrolled.authoring.course import find_master
from unrolled.authoring.notebooks import code_cells
from unrolled.grading.assignment.handout import solution_notebook
from unrolled.grading.assignment.master import read_master
from unrolled.grading.assignment.model import Assignment
from unrolled.grading.kernel.watch import Rule
from unrolled.grading.limits import Limits
from unrolled.grading.marking.runner import mark
from unrolled.grading.sandbox.bubblewrap import Sandbox

SETS = ("02_backpropagation", "05_rnn", "06_lstm", "26_transformer")
REPEATS = 3


def processor_seconds() -> float:
    """Of this process, and of the guests that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(assignment: Assignment, code: list[str]) -> float:
    """The processor's time for one notebook."""
    start = processor_seconds()
    # Under bubblewrap a guest is not this process's child, and its time is not counted.
    result = mark(assignment, code, Sandbox({}, [], [], enabled=False), Limits())
    if result.messages:
        raise RuntimeError(result.messages)
    return processor_seconds() - start


def main() -> None:
    """Print the median times."""
    print(describe_machine())
    for name in SETS:
        master = read_master(find_master(name))
        code = [cell.source for cell in code_cells(solution_notebook(master))]
        watched = master.assignment
        questions = [each._replace(rule=Rule((), ())) for each in watched.questions]
        both = watched._replace(questions=questions), watched
        runs = [[measure(each, code) for each in both] for _ in range(REPEATS)]
        without, under = map(statistics.median, zip(*runs, strict=True))
        print(f"{name}: {without:.2f} s without rules, and {under:.2f} s with them")


if __name__ == "__main__":
    main()
