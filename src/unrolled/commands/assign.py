"""``unrolled assign``, and ``unrolled problem``."""

import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import find_master
from unrolled.authoring.own_source import hand_over
from unrolled.commands import AddCommand, require_extra
from unrolled.grading.problems import FAMILY_NAMES

NOT_FOR_GRADESCOPE = "Gradescope has one autograder, and here the problems differ."


def add_commands(add: AddCommand) -> None:
    """Add the subcommands."""
    parser = add("assign", assign, "write the students' notebooks")
    families = ", ".join(FAMILY_NAMES)
    add_assignment_arguments(parser, f"with --roster, also a family: {families}")
    parser.add_argument(
        "--secret",
        metavar="WORDS",
        help="with --roster: a phrase of your own, which decides who gets which problem",
    )
    parser = add("problem", problem, "draw a backward pass to practise on")
    parser.add_argument("family", choices=FAMILY_NAMES)
    parser.add_argument(
        "number", type=int, nargs="?", help="of the problem (a random one)"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", default=Path())


def add_assignment_arguments(parser: ArgumentParser, other_kind: str) -> None:
    """The arguments that ``assign`` and ``grade`` share."""
    parser.add_argument(
        "assignment",
        metavar="ASSIGNMENT",
        help=f"06_lstm, or a master's path; {other_kind}",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", required=True)
    parser.add_argument(
        "--roster", type=Path, metavar="FILE", help="the class list, as CSV or .xlsx"
    )
    parser.add_argument(
        "--encoding",
        type=encoding,
        default="utf-8",
        help="of tables with no byte-order mark and of names in the zip (%(default)s)",
    )
    parser.add_argument(
        "--gradescope", action="store_true", help="also write Otter's autograder"
    )


def assign(args: Namespace) -> None:
    """Write what the students get."""
    if hand_over(Path(), args.words):
        return
    require_extra("grading")
    if args.roster or args.secret or args.assignment in FAMILY_NAMES:
        _assign_own_problems(args)
        return
    from unrolled.authoring.assigning import write_gradescope, write_handout
    from unrolled.grading.assignment.master import read_master

    master = read_master(find_master(args.assignment))
    notebook, *others = write_handout(master, args.out)
    print(f"For the students: {notebook}")
    print(f"Give them these too, to put beside it: {', '.join(map(str, others))}")
    if args.gradescope:
        print(f"For Gradescope only: {write_gradescope(master, args.out)}")


def _assign_own_problems(args: Namespace) -> None:
    from unrolled.authoring.own_problems import write_class
    from unrolled.grading.problems.register import SOLUTIONS, STUDENTS
    from unrolled.grading.problems.template import family_template, read_template
    from unrolled.grading.submissions.roster import read_roster

    if not args.roster or args.secret is None:
        raise AuthoringError("A problem for each student needs --roster and --secret.")
    if args.gradescope:
        raise AuthoringError(NOT_FOR_GRADESCOPE)
    if args.assignment in FAMILY_NAMES:
        template = family_template(args.assignment)
    else:
        template = read_template(find_master(args.assignment))
    people = read_roster(args.roster, args.encoding).people
    added = write_class(template, people, args.secret, args.out)
    print(f"Problems were set for {len(added)} of the roster's {len(people)} students.")
    if len(added) < len(people):
        print("The others keep the ones that they have.")
    print(f"For the students: {args.out / STUDENTS}, and nothing else in {args.out}")
    print(f"For you alone, the worked solutions: {args.out / SOLUTIONS}")
    print(f"To mark them, give {args.out} to `unrolled grade` as the assignment.")


def problem(args: Namespace) -> None:
    """Write a practice problem, and its solution."""
    require_extra("grading")
    from unrolled.authoring.own_problems import write_practice

    number = secrets.randbelow(100_000) if args.number is None else args.number
    exercises, solutions = write_practice(args.family, number, args.out)
    print(f"The problem: {exercises}\nIts worked solution: {solutions}")


def encoding(name: str) -> str:
    """An option's value, if it names an encoding of text."""
    from unrolled.user_files import UnreadableError, text_codec

    try:
        text_codec(name)
    except UnreadableError as error:
        raise ArgumentTypeError(str(error)) from None
    return name
