"""``unrolled slides``."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import require_course
from unrolled.commands import AddCommand, require_extra

if TYPE_CHECKING:
    from PIL.Image import Image

    from unrolled.authoring.slides.outline import Outline


def add_commands(add: AddCommand) -> None:
    """Declare the command and its options."""
    parser = add("slides", slides, "build the decks alone, into _build/html/slides")
    parser.add_argument(
        "names", metavar="NAME", nargs="*", help="such as 06 or practice; default: all"
    )
    parser.add_argument(
        "--course", type=Path, metavar="DIR", default=Path(), help="default: here"
    )
    parser.add_argument(
        "--pdf", action="store_true", help="also print each as _build/slides/NAME.pdf"
    )
    parser.add_argument(
        "--notes",
        action="store_true",
        help="print each as _build/slides/NAME-notes.pdf, with the speaker's notes",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="report slides that overflow, are too small to read or have no notes",
    )
    parser.add_argument(
        "--sheets",
        action="store_true",
        help="write contact sheets of nine slides, as _build/slides/NAME-1.png and on",
    )


def slides(args: Namespace) -> None:
    """Build the decks, and print or check them on request."""
    root = require_course(args.course)
    in_browser = args.pdf or args.notes or args.check or args.sheets
    require_extra("pdf" if in_browser else "site")
    from unrolled.authoring.contents import Contents
    from unrolled.authoring.slides.deck import deck_names, read_deck
    from unrolled.authoring.slides.folder import write_decks
    from unrolled.authoring.slides.outline import total_minutes

    contents = Contents(root)
    known = deck_names(contents)
    names = dict.fromkeys(_find_deck(name, known) for name in args.names) or known
    decks = [read_deck(contents, name, _read_frames) for name in names]
    folder = write_decks(contents, decks, root / "_build" / "html")
    outlines = [deck.outline for deck in decks]
    for outline in outlines:
        minutes = " + ".join(f"{total_minutes(part):g}" for part in outline.lectures)
        print(f"{outline.name}: {len(outline.slides)} slides, {minutes} minutes")
    print(f"Built the slides: open {folder / 'index.html'}")
    if in_browser:
        _open_in_browser(args, outlines, folder, root / "_build" / "slides")


def _open_in_browser(
    args: Namespace, outlines: list["Outline"], folder: Path, out: Path
) -> None:
    from unrolled.authoring.browser import find_browser
    from unrolled.authoring.pdf.printing import open_tab
    from unrolled.authoring.slides.paper import Paper, untimed
    from unrolled.data.chinese import chinese_font

    faults = []
    with open_tab(find_browser()) as tab:
        paper = Paper(tab, chinese_font)
        for outline in outlines:
            page = folder / f"{outline.name}.html"
            if args.notes:
                paper.open(page, notes=True)
                print("Printed", paper.print(out / f"{outline.name}-notes.pdf"))
            if args.pdf or args.check or args.sheets:
                paper.open(page)
            if args.check:
                faults += paper.faults(outline) + untimed(outline)
            if args.pdf:
                print("Printed", paper.print(out / f"{outline.name}.pdf"))
            if args.sheets:
                print(*paper.contact_sheets(outline, out), sep="\n")
    if faults:
        raise AuthoringError("\n".join(faults))
    if args.check:
        print("Every slide fits, is large enough, and has timed notes.")


def _find_deck(name: str, known: list[str]) -> str:
    stem = Path(name).stem
    for deck in known:
        if stem == deck or stem.zfill(2) == deck.partition("_")[0]:
            return deck
    raise AuthoringError(
        f"{name} is not a deck of a chapter that _toc.yml lists. "
        f"There are: {', '.join(known) or 'none'}."
    )


def _read_frames(stored: Mapping[str, Any]) -> list["Image"]:
    from unrolled.plots.frames import stored_pictures  # Matplotlib is slow to load

    return stored_pictures(stored)
