"""``unrolled mark``."""

from argparse import Namespace
from pathlib import Path

from unrolled.commands import AddCommand, require_extra


def add_commands(add: AddCommand) -> None:
    """Add ``mark`` and its options to the command line."""
    parser = add("mark", mark, "mark derivations and write comments, in a local page")
    parser.add_argument(
        "out", type=Path, metavar="DIR", help="the --out of `unrolled grade`"
    )
    parser.add_argument(
        "--hide-names",
        action="store_true",
        help="start with the students' names hidden",
    )
    parser.add_argument(
        "--port", type=port, default=0, help="on 127.0.0.1 (any free one)"
    )
    parser.add_argument(
        "--no-browser", action="store_true", help="print the address, and open nothing"
    )


def mark(args: Namespace) -> None:
    """Serve the page until Ctrl-C, and then say what to look at next."""
    require_extra("grading")
    from unrolled.grading.desk.server import serve

    lines = serve(args.out, args.port, args.hide_names, not args.no_browser)
    print("", *lines, sep="\n")


def port(text: str) -> int:
    """An option's value as the number of a port."""
    if int(text) not in range(2**16):
        raise ValueError(text)
    return int(text)
