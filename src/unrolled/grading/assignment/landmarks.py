"""How an exercise notebook's special cells are recognised, without importing Otter."""

from typing import Any

CHECKS_ID = "checks"
PROBLEM = "# PROBLEM"  # in a master: the place for a problem of each student's own
SETUP_HEADING = "# Set-up: installs the course where it is missing, as on Colab."
SETUP_END = "install_missing(NEEDS.split())"
PLACEHOLDER = "_Type your answer"  # how Otter starts the cell for a derivation
QUESTION = "unrolled_question"  # a cell's metadata, only while the master is in memory


def is_problem(cell: Any) -> bool:
    """Whether a master's cell is such a place."""
    first_line = cell.source.strip().partition("\n")[0]
    return (
        cell.cell_type != "markdown" and first_line.upper().split() == PROBLEM.split()
    )
