"""The ``unrolled`` command."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib.metadata import version

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import SMALL_WHEEL
from unrolled.commands import (
    assign,
    course,
    data,
    grade,
    mark,
    publishing,
    slides,
    template,
    train,
)
from unrolled.data.sources import DataError
from unrolled.grading import GradingError


def make_parser() -> ArgumentParser:
    """A parser that gives the subcommand's function as ``run``."""
    parser = ArgumentParser("unrolled", description="A deep-learning course.")
    parser.add_argument("--version", action="version", version=version("unrolled"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(
        name: str, run: Callable[[Namespace], None], purpose: str
    ) -> ArgumentParser:
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(run=run)
        return subparser

    for module in (
        course,
        publishing,
        slides,
        data,
        train,
        template,
        assign,
        grade,
        mark,
    ):
        module.add_commands(add)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand, and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    args = make_parser().parse_args(words, Namespace(words=words))
    try:
        args.run(args)
    except (AuthoringError, DataError, GradingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        if not str(error.name).startswith(("unrolled.authoring.", "unrolled.grading.")):
            raise
        print(SMALL_WHEEL, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
