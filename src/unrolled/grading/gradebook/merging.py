"""Joining a run's entries to the earlier ones, so that each student has one row."""

from collections import defaultdict
from copy import deepcopy

from unrolled.grading.gradebook.entries import REPLACES, Entry
from unrolled.grading.gradebook.moves import Moves, Source
from unrolled.grading.gradebook.pairing import pair, plain_name
from unrolled.grading.submissions.matching import NOT_LISTED, Claim, Matcher, in_doubt
from unrolled.grading.submissions.roster import IDENTIFIERS, identifier

# Kept when a later roster lacks them.
LASTING = (*IDENTIFIERS, "section", "modified", "status", "submitted")


def merge(
    earlier: list[Entry], current: list[Entry], source: Source, matcher: Matcher
) -> list[Entry]:
    """Hand marks follow their work, the newest work counts, and rows keep their order."""
    places = {v.stamp: k for k, entry in enumerate(earlier) for v in entry.versions}
    moves = Moves(earlier, current, source)
    rows = _rows_of(earlier, current)
    present = dict.fromkeys(row for own in rows.values() for row in own)
    listed = {row.student: row for row in present if not row.sender}
    _follow_files([old for old in earlier if old in present], moves, rows)
    entries = list(present)
    for old in earlier:
        if old not in present and not _is_superseded(old, moves, rows, listed, matcher):
            entries.append(old)
    for new, own in rows.items():
        for row in own:
            _update_work(row, new, source)
    _make_names_unique(entries)
    _state_doubts(entries, matcher)

    def place(entry: Entry) -> int:
        return min((places[v.stamp] for v in entry.versions), default=len(earlier))

    return sorted(entries, key=place)


def _rows_of(earlier: list[Entry], current: list[Entry]) -> dict[Entry, list[Entry]]:
    """The rows that each current entry continues or starts, with today's details."""
    owners = defaultdict(list)
    for old in earlier:
        for hand_in in set(old.settled):
            owners[hand_in].append(old)
    unsettled = [new for new in current if new.hand_in not in owners]
    pairs = pair(_listed(earlier), _listed(unsettled))
    pairs |= pair(_unlisted(earlier), _unlisted(unsettled))
    rows = {}
    for new in current:
        if new.hand_in in owners:
            rows[new] = owners[new.hand_in]
            continue
        row = pairs.get(new) or Entry(new.student, {}, sender=new.sender)
        if new.sender:
            row.details |= new.details
            row.sender = new.sender if new.details or not row.details else row.sender
        else:
            kept = {kind: v for kind, v in row.details.items() if kind in LASTING}
            row.details = kept | new.details
            row.student = new.student
        rows[new] = [row]
    return rows


def _listed(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.sender]


def _unlisted(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.sender]


def _is_superseded(
    old: Entry,
    moves: Moves,
    rows: dict[Entry, list[Entry]],
    listed: dict[str, Entry],
    matcher: Matcher,
) -> bool:
    """Pass on the work of a student who is not in this run. True if no row is left."""
    if old.sender:
        claim = matcher.claim(old.sender)
        heirs = [listed[owner.name] for owner in claim.owners]
        rivals = [h for h in heirs if h.work and old.work not in (h.work, *h.replaced)]
        if heirs and not rivals:
            for heir in heirs:
                heir.details = dict(claim.numbers) | heir.details
                heir.absorb(old)
            return True
    holders = [row for new in moves.holders(old) for row in rows[new]]
    if heirs := _newcomers(old, holders):
        for heir in heirs:
            heir.absorb(old)
        return True
    left_the_roster = not old.files and moves.is_same_class
    return not old.by_hand and (left_the_roster or moves.is_withdrawn(old))


def _follow_files(
    olds: list[Entry], moves: Moves, rows: dict[Entry, list[Entry]]
) -> None:
    """If a student's files have become another's, the marks for them go too."""
    losses = []
    for old in olds:
        holders = [row for new in moves.holders(old) for row in rows[new]]
        if holders and old not in holders:
            losses.append((old, deepcopy(old), _newcomers(old, holders)))
    # Everyone gives before anyone takes, since two students may have swapped.
    for old, _, heirs in losses:
        old.give_up_work()
        if heirs:
            old.give_up_marks()
    for _, before, heirs in losses:
        for heir in heirs:
            heir.take_marks(before)


def _newcomers(old: Entry, holders: list[Entry]) -> list[Entry]:
    """Those who did not already share the work of ``old``, as its group does."""
    return [row for row in holders if (row.files, row.work) != (old.files, old.work)]


def _update_work(row: Entry, new: Entry, source: Source) -> None:
    if not new.files:
        return
    if new.hand_in in row.settled:  # the lecturer's choice among its files stands
        if new.work == row.work:
            row.take_work(new)
        return
    found_here = row.sources.get(source.place)
    has_changed_here = found_here not in (None, new.work)
    is_chosen = has_changed_here or (source.is_notebook and found_here is None)
    # Marking the class again, from any path, must not undo a resubmission.
    if new.work == row.work or new.work not in row.replaced or is_chosen:
        replaces = row.work not in ("", new.work) and not source.gave(row)
        if new.work != row.work:
            row.disowned = False
        row.take_work(new)
        if replaces:
            row.notes.append(REPLACES)
    row.sources[source.place] = new.work


def _make_names_unique(entries: list[Entry]) -> None:
    """A name stays with the roster's student, or else with the row that had it."""
    others = sorted(_unlisted(entries), key=lambda entry: not entry.versions)
    taken = set()
    for entry in [*_listed(entries), *others]:
        while entry.student in taken:
            suffix = identifier(entry.details) or ", ".join(entry.files[:1])
            entry.student += f" ({suffix})"
        taken.add(entry.student)


def _state_doubts(entries: list[Entry], matcher: Matcher) -> None:
    numbered = defaultdict(list)
    for entry in entries:
        if entry.sender and entry.details:
            numbered[plain_name(entry.sender.name)].append(entry.student)
    for entry in entries:
        if not entry.sender:
            continue
        claim = matcher.claim(entry.sender)
        namesakes = numbered[plain_name(entry.sender.name)]
        if entry.disowned:
            claim = Claim(doubt=NOT_LISTED)
        elif claim.owners:
            names = (owner.name for owner in claim.owners)
            claim = in_doubt(names, "for whom there is another notebook")
        elif namesakes and not entry.details and not claim.doubt:
            claim = in_doubt(namesakes, "it has the name, but no number")
        entry.doubt = claim.doubt
        entry.candidates = list(claim.candidates)
