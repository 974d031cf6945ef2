"""``unrolled grade``."""

import os
from argparse import Namespace
from pathlib import Path

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import find_master, installed_course
from unrolled.authoring.own_source import hand_over
from unrolled.commands import AddCommand, require_extra
from unrolled.commands.assign import NOT_FOR_GRADESCOPE, add_assignment_arguments
from unrolled.grading.limits import Limits

LATE_OPTIONS = {
    "deadline": ("--deadline", "TIME", "such as '2027-03-01 17:00 Europe/London'"),
    "penalty": ("--late-penalty", "RULE", "such as 10%%/day, 0.5/hour or 25%%"),
    "cap": ("--late-cap", "MOST", "the largest penalty, such as 50%%"),
    "grace": ("--grace", "LENGTH", "lateness that costs nothing, such as 15min"),
}


def add_commands(add: AddCommand) -> None:
    """Add ``grade`` and its options to the command line."""
    parser = add("grade", grade, "mark a class's notebooks")
    add_assignment_arguments(parser, "or the folder of an `assign --roster`")
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a notebook, a folder, or Canvas's or Moodle's zip",
    )
    parser.add_argument(
        "--time-limit",
        type=positive,
        default=Limits().seconds,
        metavar="SECONDS",
        help="for one statement or one test (%(default)s)",
    )
    parser.add_argument(
        "--memory-limit",
        type=positive,
        default=Limits().megabytes,
        metavar="MB",
        help="for one submission (%(default)s)",
    )
    parser.add_argument(
        "--jobs",
        type=positive,
        default=os.cpu_count() or 1,
        help="submissions marked at once (one a core)",
    )
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run students' code with all your rights",
    )
    late = parser.add_argument_group(
        "late work", "The folder remembers each of these. The word none removes one."
    )
    for part, (option, metavar, purpose) in LATE_OPTIONS.items():
        late.add_argument(option, dest=part, metavar=metavar, help=purpose)


def grade(args: Namespace) -> None:
    """Mark the submissions, and say what to look at next."""
    if hand_over(Path(), args.words):
        return
    require_extra("grading")
    from unrolled.authoring.assigning import write_gradescope
    from unrolled.data.cache import prepared_files
    from unrolled.grading.assignment.master import read_master
    from unrolled.grading.marking.papers import Papers
    from unrolled.grading.problems.papers import OwnPapers
    from unrolled.grading.problems.register import REGISTER
    from unrolled.grading.run import Options, grade_class

    papers: Papers
    if Path(args.assignment, REGISTER).is_file():
        if args.gradescope:
            raise AuthoringError(NOT_FOR_GRADESCOPE)
        papers = OwnPapers(Path(args.assignment))
    else:
        papers = Papers(read_master(find_master(args.assignment)))
    late = {part: getattr(args, part) for part in LATE_OPTIONS}
    options = Options(
        roster=args.roster,
        encoding=args.encoding,
        limits=Limits(args.time_limit, args.memory_limit),
        jobs=args.jobs,
        sandbox=not args.no_sandbox,
        data=prepared_files(),
        chapters=tuple(installed_course().glob("chapters/*.ipynb")),
        late={part: text for part, text in late.items() if text is not None},
    )
    print("\n".join(grade_class(papers, args.submissions, args.out, options)))
    if args.gradescope:
        print(f"For Gradescope: {write_gradescope(papers.master, args.out)}")


def positive(text: str) -> int:
    """An option's value as a whole number above zero."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
