"""A layer in words and equations: the questions, the worked solution and the rubric."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from unrolled.grading.problems.formulas import symbol
from unrolled.grading.problems.layer import OUTPUT, Gradient, Layer
from unrolled.grading.problems.steps import Products

COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
HINT = (
    "<details>\n<summary>Hint</summary>\n\nDraw the computational graph, and go through "
    "it from $y$. A variable's gradient has one term for each equation that uses it. "
    "Where one entry serves many, as a parameter's does, its gradient sums over them "
    "all.\n\n</details>"
)


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def numbers(equations: Iterable[int]) -> str:
    """As in "(1) and (4)"."""
    return listed(f"({number})" for number in equations)


def points(count: float) -> str:
    """As in "1 point"."""
    return "1 point" if count == 1 else f"{count:g} points"


def derivation_prompt(layer: Layer) -> str:
    """The forward equations, and what is to be derived from them."""
    equations = []
    for number, step in enumerate(layer.steps, start=1):
        left = _left_side(layer, step.output, isinstance(step, Products))
        right = step.forward(layer.axes).tex
        equations.append(f"$$\n{left} = {right} \\tag{{{number}}}\n$$")
    sigmoid = ""
    if r"\sigma" in "".join(equations):
        sigmoid = "Here $\\sigma$ is the sigmoid. "
    wanted = listed(_inline(f"d{name}") for name in layer.params + layer.inputs)
    task = (
        f"{sigmoid}A bar means the gradient of a loss $L$, and you are given "
        f"{_inline(f'd{OUTPUT}')}. Derive {wanted}. Write one equation for the gradient "
        "of each variable on the way, and give the reason for every sum."
    )
    return "\n\n".join([layer.story, _shapes(layer), *equations, task])


def code_prompt(layer: Layer, name: str, results: str) -> str:
    """What the function takes and returns."""
    rows = [
        f"| `{name}_backward` | Shape or type |",
        "|---|---|",
        f"| `params` | a dict of {listed(f'`{p}`' for p in layer.params)} |",
        f"| `cache` | the tuple that `{name}_forward` returned |",
        f"| `d{OUTPUT}` | {_shape(layer, OUTPUT)} |",
        f"| returns | `{results}`: a dict with the keys and shapes of `params`, and "
        "then a gradient with the shape of each input |",
    ]
    task = (
        "The first cell has the forward pass. Run it, and leave it as it is. In the "
        "second, write the backward pass in NumPy. The check compares it with finite "
        "differences, and tells you how far from the output it is right."
    )
    return "\n\n".join([task, "\n".join(rows)])


def worked_solution(layer: Layer) -> str:
    """The derivation, in the order of the backward pass."""
    parts = [
        "**Solution.** We go from the last equation to the first, so that each gradient "
        "is complete before it is used. Each term is the gradient of an equation's left "
        "side times a derivative of its right side. Where that derivative is shorter in "
        "terms of the left side, we write it so."
    ]
    for _, group in groupby(layer.gradients, lambda gradient: list(gradient.terms)):
        gradients = list(group)
        parts.append(_reasons(gradients))
        parts += [_equation(layer, gradient) for gradient in gradients]
    return "\n\n".join(parts)


def rubric(layer: Layer, total: float) -> str:
    """Four things to look for, of equal worth."""
    branching = [g.name for g in layer.gradients if len(g.terms) > 1]
    products = [n for n, s in enumerate(layer.steps, 1) if isinstance(s, Products)]
    summed = [
        g.name for g in layer.gradients if any(t.reason for t in g.terms.values())
    ]
    shapes = f"the sums in {listed(_inline(f'd{name}') for name in summed)}"
    if products:
        shapes += f", and the matrix products from {numbers(products)}"
    items = [
        "the derivatives of the equations that act on each entry",
        f"all the terms of {listed(_inline(f'd{name}') for name in branching)}",
        shapes,
        "an order in which each gradient is complete before it is used, with reasons",
    ]
    worth = points(total / len(items))
    lines = "\n".join(f"- {worth}: {item}." for item in items)
    return f"**Rubric.** An equivalent form is as good.\n\n{lines}"


def _reasons(gradients: list[Gradient]) -> str:
    """Where the variables are used, which is the same for all, and why there are sums."""
    uses = list(gradients[0].terms)
    names = listed(_inline(gradient.name) for gradient in gradients)
    verb, whose = ("is", "its") if len(gradients) == 1 else ("are", "each")
    if len(uses) == 1:
        sentences = [f"{names} {verb} used only in {numbers(uses)}."]
    else:
        sentences = [
            f"{names} {verb} used in {numbers(uses)}, so {whose} gradient has "
            f"{COUNTS[len(uses)]} terms."
        ]
    sharing = defaultdict(list)
    for gradient in gradients:
        for number, term in gradient.terms.items():
            if term.reason:
                sharing[number, term.reason].append(_inline(gradient.name))
    for (number, reason), summed in sharing.items():
        place = f" in ({number})" if len(uses) > 1 else ""
        sentences.append(f"For {listed(summed)}{place}, {reason}.")
    return " ".join(sentences)


def _equation(layer: Layer, gradient: Gradient) -> str:
    steps = [layer.steps[number - 1] for number in gradient.terms]
    as_matrix = all(isinstance(step, Products) for step in steps)
    left = _left_side(layer, f"d{gradient.name}", as_matrix)
    return f"$$\n{left} = {gradient.total.tex}\n$$"


def _left_side(layer: Layer, name: str, as_matrix: bool) -> str:
    return symbol(name) if as_matrix else layer.axes.entry(name)


def _shapes(layer: Layer) -> str:
    """A table of what goes in and what comes out."""
    roles = {"input": layer.arguments, "parameter": layer.params, "output": [OUTPUT]}
    rows = ["| Symbol | In code | Role | Shape |", "|---|---|---|---|"]
    for role, names in roles.items():
        for shape in dict.fromkeys(_shape(layer, name) for name in names):
            alike = [name for name in names if _shape(layer, name) == shape]
            code = ", ".join(f"`{name}`" for name in alike)
            rows.append(
                f"| {', '.join(map(_inline, alike))} | {code} | {role} | {shape} |"
            )
    return "\n".join(rows)


def _shape(layer: Layer, name: str) -> str:
    sizes = layer.axes.of[name].upper()
    return f"({', '.join(sizes)})" if len(sizes) > 1 else f"({sizes},)"


def _inline(name: str) -> str:
    return f"${symbol(name)}$"
