"""Whose file is whose. Where the evidence conflicts or is partial, it is nobody's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from unrolled.grading.submissions.archive import File
from unrolled.grading.submissions.names import Names, joined, words
from unrolled.grading.submissions.roster import Person
from unrolled.grading.submissions.senders import Sender, sort_by_sender

NOT_LISTED = "not on the roster"
SETTLE = "type its owner, or `nobody`, over its `student` in grades.csv"
GROUP_ADVICE = "if it is a group's work, give a roster with a `group` column"
ANONYMOUS = (
    "anonymous: enter the mark in Canvas yourself, or download the submissions again "
    "once it shows their names"
)
NAMES_SHOWN = 5


class Claim(NamedTuple):
    """Whose a hand-in surely is, or why that is not known."""

    owners: tuple[Person, ...] = ()
    numbers: tuple[tuple[str, str], ...] = ()  # the platform's, if they are the owner's
    doubt: str = ""
    candidates: tuple[str, ...] = ()  # the students whose work it might be


def in_doubt(names: Iterable[str], reason: str) -> Claim:
    """The claim for a hand-in that may belong to any of these students."""
    candidates = tuple(sorted(names))
    shown = " or ".join(candidates[:NAMES_SHOWN])
    if len(candidates) > NAMES_SHOWN:
        shown += " or others"
    return Claim(doubt=f"could be {shown} ({reason}): {SETTLE}", candidates=candidates)


class Matcher:
    """Weighs what the names of ``files`` say against ``roster``, which may be empty."""

    def __init__(
        self, files: list[File], roster: list[Person], assignment: str
    ) -> None:
        self.roster = roster
        listed = Names(roster)
        self.senders = sort_by_sender(
            files, assignment, lambda folder: bool(listed.exactly(folder))
        )
        self.names = Names(roster, assignment, (s.label for s, _ in self.senders))
        self.groups: dict[str, list[Person]] = defaultdict(list)
        self.holders: dict[tuple[str, str], Person] = {}
        for person in roster:
            if group := joined(person.details.get("group", "")):
                self.groups[group].append(person)
            for kind in person.details.keys() & {"id", "participant"}:
                self.holders[kind, platform_number(kind, person.details[kind])] = person

    def claim(self, sender: Sender) -> Claim:
        """All the evidence must agree, including the names of the notebooks themselves."""
        if "anonymous" in sender.numbers:
            return Claim(doubt=ANONYMOUS)
        if not self.roster:
            if "participant" not in sender.numbers:
                return Claim()
            return Claim(
                doubt="Moodle's number may be a student's or a group's: give the "
                "grading worksheet as --roster"
            )
        claim = self._by_label(sender)
        named = {p.name for p in claim.owners} | set(claim.candidates)
        inside = set()
        for notebook in sender.inner:
            people, is_sure = self.names.mentioned(notebook)
            inside |= {person.name for person in people if is_sure}
        if inside - named:
            return in_doubt(named | inside, "the names of its files disagree")
        if inside and len(claim.owners) > 1 and not sender.numbers:
            return in_doubt(named, "it may be one member's work, or the group's")
        return claim

    def _by_label(self, sender: Sender) -> Claim:
        group = joined(self.names.without_assignment(sender.label))
        # A person who names a file 1 or A is unlikely to mean the group of that name.
        is_telling = (
            len(group) > 2 and not group.isdigit() and not self.names.exactly(group)
        )
        if group in self.groups and (sender.numbers or is_telling):
            return self._by_group(sender, self.groups[group])
        if not sender.numbers:
            return self._by_name(sender.label)
        if holder := self._holder(sender):
            return self._by_number(sender, holder)
        ((kind, number),) = sender.numbers.items()
        # With a student number in it, the name only looks like one of Canvas's.
        if kind == "id" and joined(number) in self.names.numbers:
            return self._by_name(" ".join([sender.label, number, *sender.inner]))
        claim = self._by_name(sender.label)
        if claim.owners and self._has_own_number(claim.owners[0], kind):
            return in_doubt([claim.owners[0].name], f"but {number} is not their number")
        return claim._replace(numbers=((kind, number),))

    def _by_name(self, text: str) -> Claim:
        people, is_sure = self.names.mentioned(text)
        if is_sure:
            return Claim(tuple(people))
        if not people:
            return Claim(doubt=NOT_LISTED)
        reason = (
            "its name fits in part"
            if len(people) == 1
            else "its name fits more than one"
        )
        return in_doubt((person.name for person in people), reason)

    def _by_number(self, sender: Sender, holder: Person) -> Claim:
        named = self.names.exactly(sender.label)
        if holder in named or (not named and _fits(sender, holder)):
            return Claim((holder,))
        reason = "its name and its number disagree"
        if not named:
            reason += f", so {GROUP_ADVICE}"
        return in_doubt((person.name for person in named | {holder}), reason)

    def _by_group(self, sender: Sender, members: list[Person]) -> Claim:
        """Moodle adds the group's own number to its name, and Canvas one member's."""
        names = {member.name for member in members}
        holder = self._holder(sender) if "id" in sender.numbers else None
        if holder and holder not in members:
            return in_doubt(names | {holder.name}, "its number is no member's")
        namesakes = {
            other.key
            for other, _ in [*self.senders, (sender, [])]
            if other.numbers and joined(other.label) == joined(sender.label)
        }
        if len(namesakes) > 1 or len({m.details["group"] for m in members}) > 1:
            return in_doubt(names, "two groups have this name")
        return Claim(tuple(members))

    def _holder(self, sender: Sender) -> Person | None:
        numbers = (
            (kind, platform_number(kind, n)) for kind, n in sender.numbers.items()
        )
        return next((self.holders[n] for n in numbers if n in self.holders), None)

    def _has_own_number(self, person: Person, kind: str) -> bool:
        """An `ID` column that is not from Canvas, and fits no file, is something else."""
        if kind not in person.details:
            return False
        if kind == "participant" or "section" in person.details:
            return True
        return any(self._holder(sender) for sender, _ in self.senders)


def platform_number(kind: str, value: str) -> str:
    """Moodle puts a word in the teacher's language before a participant's number."""
    return re.sub(r"\D", "", value) if kind == "participant" else value


def _fits(sender: Sender, holder: Person) -> bool:
    """Whether the name that a platform wrote could be the one on the roster."""
    label = joined(sender.label)
    name = holder.details["name"]
    if not label or name == holder.details.get("id"):  # there is nothing to compare
        return True
    stripped = name.encode("ascii", "ignore").decode()  # as older Canvas writes it
    if sorted(label) in (sorted(joined(name)), sorted(joined(stripped))):
        return True
    # Older Moodle puts the group before the name, and a roster may have middle names.
    label_words = set(words(sender.label))
    name_words = set(words(name))
    return name_words <= label_words or (
        len(label_words) > 1 and label_words <= name_words
    )
