"""The pieces of work to mark: one for each student, or for a group's members together."""

import hashlib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from unrolled.grading.gradebook.rows import Row
from unrolled.grading.gradebook.scheme import Item
from unrolled.grading.marking.store import Results
from unrolled.grading.submissions.derivations import Passage


class Paper(NamedTuple):
    """The rows that share one piece of work."""

    id: str  # which gives no name away, and outlasts sorting the sheet
    rows: list[Row]

    @property
    def work(self) -> str:
        """The digest of the notebook."""
        return self.rows[0].entry.work

    def title(self, hide_names: bool) -> str:
        """Whose it is."""
        if hide_names:
            return f"{'Group' if len(self.rows) > 1 else 'Student'} {self.id[:5]}"
        names = "; ".join(row.entry.student for row in self.rows)
        group = self.rows[0].entry.details.get("group")
        return f"{group}: {names}" if len(self.rows) > 1 else names

    def typed(self, column: str) -> list[str]:
        """What was typed in the column for each member."""
        return [row.entry.by_hand.get(column, "") for row in self.rows]

    def is_open(self, question: str) -> bool:
        """Whether the question has no mark, or one that must be looked at again."""
        return any(
            r.marks[question] is None or question in r.queried for r in self.rows
        )


def papers_of(rows: list[Row], hide_names: bool = False) -> list[Paper]:
    """All the work that was handed in. Hidden names do not keep their order either."""
    sharing = defaultdict(list)
    for row in rows:
        entry = row.entry
        if entry.files:
            owner = entry.details.get("group") or entry.student
            sharing[owner, entry.key, *entry.files].append(row)
    papers = []
    for members in sharing.values():
        name = min(row.entry.student for row in members).encode(errors="replace")
        papers.append(Paper(hashlib.sha256(name).hexdigest()[:16], members))
    return sorted(papers, key=lambda paper: paper.id) if hide_names else papers


def next_open(
    papers: list[Paper], questions: list[Item], question: str, place: int
) -> tuple[str, Paper] | None:
    """The next answer to mark after that ``place``, and then in the other derivations."""
    for paper in papers[place + 1 :] + papers[: place + 1]:
        if question in paper.rows[0].marks and paper.is_open(question):
            return question, paper
    derivations = (q.name for q in questions if q.by_hand)
    waiting = ((q, paper) for q in derivations for paper in papers if paper.is_open(q))
    return next(waiting, None)


def unmarked_blanks(papers: list[Paper], question: str, out: Path) -> list[Paper]:
    """Those with nothing under the question, and nothing else that could be its answer."""
    return [
        paper
        for paper in papers
        if not any(paper.typed(question))
        and question in _blank_questions(out, paper.rows[0].entry.key)
    ]


def may_be_an_answer(passage: Passage) -> bool:
    """Whether something from outside the derivations is more than a coded answer."""
    return passage.kind != "answer" or bool(passage.pictures)


@cache
def _blank_questions(out: Path, key: str) -> set[str]:
    result = Results(out).load(key)
    if not result or any(map(may_be_an_answer, result.other_passages())):
        return set()
    answers = {name: result.answer(name) for name in result.written}
    return {name for name, a in answers.items() if not (a.text or a.pictures)}
