"""A layer in Python: its forward pass, its backward pass, and the tests of one."""

import re
from textwrap import indent

from unrolled.grading.problems.layer import OUTPUT, Layer
from unrolled.grading.problems.wording import listed, numbers

SIGMOID = "def sigmoid(a):\n    return 1 / (1 + np.exp(-a))"
WINDOWS = "from numpy.lib.stride_tricks import sliding_window_view"
SCALE = 0.7  # of the tests' random numbers: few gates saturate, and few are flat


def given_code(layer: Layer, name: str, label: str) -> str:
    """The forward pass, with its imports. ``label`` tells it from any other student's."""
    body = [f'"""Problem {label}."""', *_unpacked_params(layer)]
    for number, step in enumerate(layer.steps, start=1):
        body.append(f"{step.output} = {step.forward(layer.axes).code}  # ({number})")
    body.append(f"cache = {', '.join(layer.cached)}")
    body.append(f"return {OUTPUT}, cache")
    forward = _function(f"{name}_forward", ["params", *layer.arguments], body)
    imports = ["import numpy as np"]
    if "sliding_window_view" in forward:
        imports.append(WINDOWS)
    uses_sigmoid = "sigmoid" in "".join([forward, *backward_lines(layer)])
    helpers = [SIGMOID] if uses_sigmoid else []
    return "\n\n\n".join(["\n".join(imports), *helpers, forward])


def answer_code(layer: Layer, name: str) -> str:
    """The backward pass, with the part that the student writes between Otter's markers."""
    lines = backward_lines(layer)
    grads = ", ".join(f'"{param}": d{param}' for param in layer.params)
    body = [
        *_unpacked_params(layer),
        f"{', '.join(layer.cached)} = cache",
        "# BEGIN SOLUTION",
        *_sizes(layer, "\n".join(lines)),
        *lines,
        f"grads = {{{grads}}}",
        f"return {results(layer)}",
        "# END SOLUTION",
    ]
    return _function(f"{name}_backward", ["params", "cache", f"d{OUTPUT}"], body)


def backward_lines(layer: Layer) -> list[str]:
    """The statements that compute every gradient."""
    lines: list[str] = []
    for gradient in layer.gradients:
        total = gradient.total
        code = total.code
        if not total.is_whole:
            code = f"np.broadcast_to({code}, {gradient.name}.shape)"
        lines += total.lines or [f"d{gradient.name} = {code}"]
    return lines


def results(layer: Layer) -> str:
    """What the backward pass returns."""
    return ", ".join(["grads", *(f"d{name}" for name in layer.inputs)])


def check_code(layer: Layer, name: str, *, hidden: bool, seed: int) -> str:
    """A test by finite differences, which goes through the gradients from the output."""
    functions = f"{name}_forward, {name}_backward"
    sizes = layer.sizes[hidden]

    def draws(variable: str) -> str:
        shape = ", ".join(str(sizes[letter]) for letter in layer.axes.of[variable])
        return f"{SCALE} * trial.normal({shape})"

    body = ["from unrolled.checks.answers import Trial", "", f"trial = Trial({seed})"]
    body.append("params = {}")
    body += [f'params["{param}"] = {draws(param)}' for param in layer.params]
    body += [f"{argument} = {draws(argument)}" for argument in layer.arguments]
    if t := layer.target:
        body.append(f"{t} = (0.2 + {t}**2) / (0.2 + {t}**2).sum(axis=1, keepdims=True)")
    arguments = ", ".join(layer.arguments)
    moved = ", ".join(f'at["{n}"]' if n in layer.inputs else n for n in layer.arguments)
    inputs = ", ".join(f'"{n}": {n}' for n in layer.inputs)
    keys = f"grads should be a dict with the keys {listed(layer.params)}."
    body += [
        f"y, cache = {name}_forward(params, {arguments})",
        "dy = trial.normal(*y.shape)",
        f'gives = "{results(layer)}"',
        f"{results(layer)} = trial.call({name}_backward, params, cache, dy, gives=gives)",
        f'keys = "{keys}"',
        "trial.require(isinstance(grads, dict) and grads.keys() == params.keys(), keys)",
        f"point = params | {{{inputs}}}",
        f"want = trial.slope(lambda at: {name}_forward(at, {moved})[0] * dy, point)",
        *_expectations(layer, hidden),
    ]
    test = f"test_{name}_hidden" if hidden else f"test_{name}"
    source = f"{_function(test, [functions], body)}\n\n\n{test}({functions})"
    return f"# HIDDEN\n{source}" if hidden else source


def _expectations(layer: Layer, hidden: bool) -> list[str]:
    """The first gradient that is wrong shows how far the backward pass is right."""
    lines = []
    right: list[str] = []
    for gradient in layer.gradients:
        name = gradient.name
        if name not in layer.params + layer.inputs:
            continue
        got = f'grads["{name}"]' if name in layer.params else f"d{name}"
        hint = (
            f"{name} is used in {numbers(gradient.terms)}. Check each path from there "
            "to y, and add the terms of any variable that is used more than once."
        )
        if right:
            hint += f" Right so far: {listed(right)}."
        advice = "" if hidden else f", {hint!r}"
        lines.append(f'trial.expect({got!r}, {got}, want["{name}"]{advice})')
        right.append(f"d{name}")
    return lines


def _unpacked_params(layer: Layer) -> list[str]:
    return [f'{param} = params["{param}"]' for param in layer.params]


def _sizes(layer: Layer, code: str) -> list[str]:
    """A statement for each size that ``code`` uses."""
    lines = []
    for letter in layer.axes.order:
        if re.search(rf"(?<![\w.]){letter.upper()}\b", code):
            holder = next(n for n in layer.cached if letter in layer.axes.of[n])
            axis = layer.axes.of[holder].index(letter)
            lines.append(f"{letter.upper()} = {holder}.shape[{axis}]")
    return lines


def _function(name: str, parameters: list[str], body: list[str]) -> str:
    return f"def {name}({', '.join(parameters)}):\n" + indent("\n".join(body), "    ")
