"""Comparing a class's stored work, and writing what was found for the lecturer."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from unrolled.grading.copies.clusters import Match, Notebook, find_clusters
from unrolled.grading.copies.fingerprints import shown_in
from unrolled.grading.copies.passages import sections
from unrolled.grading.copies.pieces import Sources, pieces_of
from unrolled.grading.copies.section import SECTION
from unrolled.grading.marking.store import Results
from unrolled.user_files import replace_file

FOLDER = "copies"
MATCH_PAGE = "match-{}.html"
PAGES = Environment(
    loader=PackageLoader("unrolled.grading.copies"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


class HandIn(NamedTuple):
    """One student's row of the marks."""

    student: str
    key: str  # of the stored result
    files: Sequence[str]
    sources: Sources
    group: str = ""

    def origin(self) -> tuple[str, ...]:
        """The same for all who share one notebook, as a group's members do."""
        # Older Moodle gives each member a copy, with the group's name before theirs.
        is_copy = self.group and all(
            file.startswith(f"{self.group}-") and "_assignsubmission_" in file
            for file in self.files
        )
        return (self.group,) if is_copy else tuple(self.files)


def write_copies(
    out: Path, title: str, hand_ins: Iterable[HandIn], chapters: Iterable[Path] = ()
) -> None:
    """Write ``out/copies/``, and the section that `summary_section` returns.

    It reads the results stored in ``out``, and changes none of the marks. What the
    notebooks in ``chapters`` show is discounted, as given code is.
    """
    notebooks, cut_short = _read(hand_ins, Results(out))
    clusters = find_clusters(notebooks, shown_in(chapters))

    def write(path: Path, template: str, **more: object) -> None:
        page = PAGES.get_template(template).render(
            title=title,
            clusters=clusters,
            compared=len(notebooks),
            cut_short=cut_short,
            page_name=_page_name,
            **more,
        )
        replace_file(path, page.encode(errors="replace"))

    folder = out / FOLDER
    outdated = set(folder.glob(MATCH_PAGE.format("*")))
    for match in (match for cluster in clusters for match in cluster.matches):
        path = folder / _page_name(match)
        write(path, "match.html", match=match, sections=sections(match))
        outdated.discard(path)
    write(folder / "index.html", "index.html")
    write(out / SECTION, "section.html", folder=FOLDER)
    for path in outdated:
        path.unlink()


def _read(
    hand_ins: Iterable[HandIn], results: Results
) -> tuple[list[Notebook], list[str]]:
    """Each notebook once, and the names on those too long to compare whole."""
    owners = defaultdict(list)
    notebooks = {}
    too_long = set()
    for hand_in in hand_ins:
        if result := results.load(hand_in.key):
            pieces, is_cut = pieces_of(result, hand_in.sources)
            identity = hand_in.origin(), tuple(pieces)
            owners[identity].append(hand_in.student)
            name = " & ".join(owners[identity])
            notebooks[identity] = Notebook(name, pieces, hand_in.sources)
            if is_cut:
                too_long.add(identity)
    cut_short = [each.name for key, each in notebooks.items() if key in too_long]
    return list(notebooks.values()), cut_short


def _page_name(match: Match) -> str:
    """The same in every run, so that a link noted down never leads to other students."""
    digest = hashlib.sha256(json.dumps(sorted(match.names)).encode()).hexdigest()
    return MATCH_PAGE.format(digest[:16])
