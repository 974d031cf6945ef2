"""A short master that works as it stands, for a lecturer to rewrite."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from unrolled.authoring import AuthoringError
from unrolled.grading.assignment.handout import KERNEL

TITLE = """```otter
# ASSIGNMENT CONFIG
# Students do not get blocks like this one, the solutions or the hidden tests.
# Change the title and the questions, and copy a question's cells to add another.
# Then run all the cells, and: unrolled assign THIS_FILE --out handout
# Below is what no coded answer may use, unless its question has a list of its own.
may_not_use: [autograd, finite_differences, course_backward]
```

# Homework

Answer each question in the cell below it, and hand in this notebook."""
CODED = r"""```otter
# QUESTION
name: q1  # its column among the marks
points: 2
all_or_nothing: true  # or else each test earns its share
```

## q1. A cube, backwards

*2 points.* A layer cubes each entry: $y = x^3$. Given `x` and the gradient `dy`,
both of shape $(B, D)$, return `dx`."""
ANSWER = """def cube_backward(x, dy):
    # BEGIN SOLUTION
    # Your answer goes between these two markers. Students get `...` in its place.
    return 3 * x**2 * dy
    # END SOLUTION"""
TEST = """# {comment}
def {name}(np, cube_backward):  # the parameters name what it needs from the notebook
    from unrolled.checks.answers import Trial

    t = Trial({seed})
    x, dy = t.normal{shape}, t.normal{shape}
    want = t.slope(lambda x: np.power(x, 3) * dy, x)  # by finite differences
    t.expect("dx", t.call(cube_backward, x, dy), want, "Is it multiplied by dy?")


{name}(np, cube_backward)"""
PUBLIC = "Students can read this test, so it must not give the answer away."
HIDDEN = "HIDDEN\n# Only marking runs this test. Give it another seed and other sizes."
DERIVATION = r"""```otter
# QUESTION
name: d1  # it has no code, so you mark it by hand
points: 3
```

## d1. The sigmoid's slope

*3 points.* For $\sigma(x) = 1 / (1 + e^{-x})$, show that
$\sigma' = \sigma (1 - \sigma)$, and find its largest value."""
RUBRIC = r"""**Solution.** By the chain rule, $\sigma' = e^{-x} / (1 + e^{-x})^2$.
That is $\sigma (1 - \sigma)$, since $1 - \sigma = e^{-x} / (1 + e^{-x})$.
It is largest where $\sigma = 1/2$, and is $1/4$ there.

**Rubric.**

- 1 point: the derivative
- 1 point: rewriting it in terms of $\sigma$
- 1 point: the largest value"""


def write_template(path: Path) -> None:
    """Write it to a new file."""
    if path.suffix != ".ipynb":
        raise AuthoringError(f"A master is a notebook, so {path} must end in .ipynb.")
    public = TEST.format(comment=PUBLIC, name="test_q1", seed=1, shape=(3, 4))
    hidden = TEST.format(comment=HIDDEN, name="test_q1_hidden", seed=2, shape=(5, 2))
    cells = [
        new_markdown_cell(TITLE),
        new_code_cell("import numpy as np"),
        new_markdown_cell(CODED),
        *map(new_code_cell, [ANSWER, public, hidden]),
        *map(new_markdown_cell, [DERIVATION, RUBRIC]),
    ]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            nbformat.write(notebook, file)
    except FileExistsError:
        raise AuthoringError(f"{path} is in use, and was kept.") from None
