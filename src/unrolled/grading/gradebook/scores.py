"""Each student's score: the tests' marks, under what was typed, less any late penalty."""

from typing import NamedTuple

from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.lateness import Lateness, judge
from unrolled.grading.gradebook.scheme import Item, Scheme
from unrolled.grading.gradebook.spreadsheet import figure


class Tally(NamedTuple):
    """One student's figures, and whatever keeps them from being final."""

    marks: dict[str, float | None]
    total: float  # of the marks that count
    late: Lateness  # with the points that were in fact taken off
    score: float | None
    max_score: float
    unmarked: list[str]  # the derivations that the score awaits
    outdated: list[str]  # the overrides whose basis has changed
    too_high: list[str]


def counted_questions(scheme: Scheme, entries: list[Entry]) -> list[Item]:
    """A derivation counts, for everyone, from the time that anyone has a mark for it."""
    begun = {column for entry in entries for column in entry.by_hand}
    return [q for q in scheme.questions if not q.by_hand or q.name in begun]


def tally(
    scheme: Scheme,
    counted: list[Item],
    entry: Entry,
    tested: dict[str, float],
    rule: LateRule,
) -> Tally:
    """The figures for ``entry``, whose notebook earned the ``tested`` marks."""
    names = [question.name for question in scheme.questions]
    known = tested | {n: float(entry.by_hand[n]) for n in names if n in entry.by_hand}
    marks = {name: known.get(name) for name in names}
    total = sum(known.get(question.name, 0) for question in counted)
    max_score = sum(question.points for question in counted)
    missing = [question for question in counted if question.name not in known]
    outdated = [
        name
        for name in names
        if name in entry.based_on
        and entry.based_on[name][name] != figure(tested.get(name))
    ]
    late = judge(entry, rule, max_score)
    late = late._replace(points=min(late.points, total))
    score = None
    unmarked = []
    if "score" not in entry.by_hand:
        if known and all(question.by_hand for question in missing):
            score = total - late.points
            unmarked = [question.name for question in missing]
    elif _score_stands(entry, marks, max_score, is_complete=not missing):
        score = float(entry.by_hand["score"])
        late = Lateness(note=late.note)  # the lecturer's figure is the last word
    else:
        outdated.append("score")
    too_high = [q.name for q in counted if known.get(q.name, 0) > q.points]
    if not too_high and (score or 0) > max_score + 1e-3:
        too_high = ["score"]
    return Tally(marks, total, late, score, max_score, unmarked, outdated, too_high)


def _score_stands(
    entry: Entry, marks: dict[str, float | None], max_score: float, is_complete: bool
) -> bool:
    """Whether the marks, and what they are out of, are those that the lecturer saw."""
    basis = entry.based_on["score"]
    if any(figure(mark) != basis.get(name, "") for name, mark in marks.items()):
        return False
    # If the row is complete, then any derivation that joined was typed with the score.
    is_same_scale = is_complete or basis["max_score"] == figure(max_score)
    return is_same_scale or entry.by_hand["score"] == "0"
