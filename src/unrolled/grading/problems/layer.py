"""A layer as a list of equations, and its backward pass by the chain rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from unrolled.grading.problems.steps import Axes, Step, Term, added

OUTPUT = "y"


class Gradient(NamedTuple):
    """One variable's gradient, with the term from each equation that uses it."""

    name: str
    terms: dict[int, Term]  # by the equation's number

    @property
    def total(self) -> Term:
        """The sum of the terms."""
        return added(list(self.terms.values()))


@dataclass(frozen=True)
class Layer:
    """What one student is set. A parameter is used once, and the last step gives ``y``."""

    title: str
    story: str  # what the layer does, in a few sentences
    axes: Axes
    inputs: tuple[str, ...]
    params: tuple[str, ...]
    steps: tuple[Step, ...]
    sizes: tuple[Mapping[str, int], ...]  # of the axes, in each test
    target: str = ""  # an input with no gradient, whose rows are probabilities

    @property
    def arguments(self) -> list[str]:
        """What the forward pass takes, after ``params``."""
        return [*self.inputs, self.target] if self.target else list(self.inputs)

    @property
    def cached(self) -> list[str]:
        """What the forward pass keeps: everything."""
        return self.arguments + [step.output for step in self.steps]

    @cached_property
    def gradients(self) -> list[Gradient]:
        """Every gradient, each after all those that it needs."""
        order: list[str] = []
        for step in reversed(self.steps):
            order.append(step.output)
            order += [name for name in step.inputs if name in self.params]
        order.remove(OUTPUT)
        return [self._gradient(name) for name in [*order, *self.inputs]]

    @property
    def work(self) -> int:
        """The operations in the backward pass, by which difficulty is measured."""
        return sum(gradient.total.work for gradient in self.gradients)

    def _gradient(self, name: str) -> Gradient:
        terms = {
            number: step.backward(name, self.axes)
            for number, step in enumerate(self.steps, start=1)
            if name in step.inputs
        }
        return Gradient(name, terms)
