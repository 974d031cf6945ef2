"""``unrolled template``."""

from argparse import Namespace
from pathlib import Path

from unrolled.commands import AddCommand, require_extra


def add_commands(add: AddCommand) -> None:
    """Add the subcommand."""
    parser = add("template", template, "write a short master, for a private assignment")
    parser.add_argument("path", type=Path, metavar="FILE", help="such as quiz.ipynb")


def template(args: Namespace) -> None:
    """Write the master, and say what comes next."""
    require_extra("grading")
    from unrolled.authoring.template import write_template

    write_template(args.path)
    print(f"Edit {args.path}. Then `unrolled assign` makes the students' copy of it.")
