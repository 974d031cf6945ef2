"""What a marks folder keeps of its assignment, so that marking by hand needs no master."""

from typing import Any, NamedTuple, Self

from unrolled.grading import GradingError
from unrolled.grading.gradebook import columns
from unrolled.grading.marking.runner import Result


class Item(NamedTuple):
    """A question without its tests. The texts are Markdown."""

    name: str
    points: float
    by_hand: bool
    prompt: str
    rubric: str


class Scheme(NamedTuple):
    """The mark scheme."""

    name: str
    digest: str  # the assignment's
    questions: list[Item]

    def to_json(self) -> dict[str, Any]:
        """As the record holds it."""
        return self._asdict() | {"questions": [q._asdict() for q in self.questions]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """The reverse of `to_json`."""
        questions = [Item(**question) for question in stored["questions"]]
        return cls(stored["name"], stored["digest"], questions)

    def feedback_columns(self) -> list[str]:
        """Those of grades.csv that the students read."""
        each = [columns.feedback_on(question.name) for question in self.questions]
        return [*each, columns.FEEDBACK]

    def own_columns(self) -> set[str]:
        """Every heading that has a meaning, other than a question's name."""
        typed = ["score", columns.SUBMITTED, columns.EXTENSION]
        return {*columns.COMPUTED, *typed, *self.feedback_columns()}

    def require_distinct_columns(self) -> None:
        """Raise `GradingError` if a question has the name of another column."""
        if taken := self.own_columns() & {q.name for q in self.questions}:
            raise GradingError(
                f"grades.csv has a column {min(taken)}: give that question another name."
            )


def as_set(question: Item, result: Result) -> Item:
    """The question, with the prompt and the rubric that go with one student's result."""
    own = result.questions.get(question.name)
    return (
        question._replace(prompt=own["prompt"], rubric=own["rubric"])
        if own
        else question
    )
