"""Marking the master's own solutions, before anyone else's."""

from unrolled.grading import GradingError
from unrolled.grading.assignment.handout import solution_notebook
from unrolled.grading.assignment.master import Master
from unrolled.grading.marking.workers import Paper, Workers
from unrolled.grading.submissions.cells import Cell, places
from unrolled.grading.submissions.notebook import Submission


def require_full_marks(master: Master, paper: Paper, workers: Workers) -> None:
    """If the master's own answers fail here, so would right answers from the class."""
    cells = [
        Cell(cell.cell_type == "code", cell.source)
        for cell in solution_notebook(master).cells
    ]
    code = [cell.source for cell in cells if cell.is_code]
    submission = Submission(code, {}, places(cells))
    key = workers.add(paper, submission)
    workers.wait()
    result = workers.results.load(key)
    if result and (result.problem or result.messages):
        workers.results.forget(key)
        messages = result.messages | workers.tracebacks(paper, submission)
        causes = [f"{name}: {message}" for name, message in messages.items()]
        raise GradingError(
            "The master's own solutions do not earn full marks here, so nobody was "
            f"marked. It is {master.assignment.master}\n"
            + "\n".join(filter(None, [result.problem, *causes, *result.errors]))
        )
