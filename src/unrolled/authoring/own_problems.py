"""Handing out problems: one for each student on a roster, or one for practice."""

import hashlib
import hmac
import json
from collections import Counter
from pathlib import Path
from random import Random

from tqdm import tqdm

from unrolled.authoring import AuthoringError
from unrolled.authoring.assigning import (
    as_bytes,
    companions,
    requirements,
    with_setup_cell,
    write_unless_in_use,
    write_wheel,
)
from unrolled.grading.assignment.handout import exercise_notebook, solution_notebook
from unrolled.grading.assignment.master import Master, parse_master
from unrolled.grading.gradebook.reports import file_stem
from unrolled.grading.gradebook.spreadsheet import as_text, write_table
from unrolled.grading.problems.drawing import Problem, draw_problem
from unrolled.grading.problems.register import (
    MAILING_LIST,
    MASTERS,
    REGISTER,
    SOLUTIONS,
    STUDENTS,
    Register,
    Setting,
    lasting_details,
)
from unrolled.grading.problems.template import Template, family_template
from unrolled.grading.submissions.roster import Person
from unrolled.user_files import replace_file

SHORTEST_SECRET = 12
MOST_STUDENTS = 2000  # the smallest family has several times as many problems


def write_class(
    template: Template, people: list[Person], secret: str, out: Path
) -> list[Setting]:
    """Set problems for those who have none in ``out`` yet, and return those settings."""
    _require_distinct(people)
    register = _open_register(template, secret, out)
    known = register.settings_of(people)
    newcomers = [person for person in people if person not in known]
    if len(register.settings) + len(newcomers) > MOST_STUDENTS:
        raise AuthoringError(f"A class may have {MOST_STUDENTS:,} students at most.")
    files: dict[Path, bytes] = {}
    packages = None
    settings = []
    # In an order of their own, so that sorting the roster changes nobody's problem.
    for person in tqdm(sorted(newcomers, key=_identity), "Drawing", unit=" students"):
        problems = _draw(template, person, secret, register)
        notebook = template.filled(problems, _public_name(person))
        master = parse_master(notebook, template.path)
        if packages is None:  # the same for everyone, as are the other files
            packages = requirements(master)
            for folder in (STUDENTS, MASTERS, SOLUTIONS):
                files |= {out / folder / n: d for n, d in companions(master).items()}
        setting = Setting(
            person.name,
            lasting_details(person),
            _file_name(person, register),
            {name: problem.label for name, problem in problems.items()},
            master.assignment.digest,
        )
        exercises, solutions = _notebooks(master, packages)
        files[out / STUDENTS / setting.file] = exercises
        files[out / SOLUTIONS / setting.file] = solutions
        files[out / MASTERS / setting.file] = as_bytes(notebook)
        register.settings.append(setting)
        settings.append(setting)
    write_unless_in_use(files)
    replace_file(out / REGISTER, register.as_json())
    _write_mailing_list(register, out)
    write_wheel(out / STUDENTS)
    return settings


def write_practice(family: str, number: int, out: Path) -> list[Path]:
    """The family's practice problem of that number, and its worked solution."""
    template = family_template(family)
    problem = draw_problem(family, Random(f"practice {family} {number}"))
    master = parse_master(template.filled({family: problem}), template.path)
    paths = [out / f"{family}_{number}{end}.ipynb" for end in ("", "_solution")]
    notebooks = _notebooks(master, requirements(master))
    write_unless_in_use(dict(zip(paths, notebooks, strict=True)))
    return paths


def _open_register(template: Template, secret: str, out: Path) -> Register:
    if len(secret) < SHORTEST_SECRET:
        raise AuthoringError(
            f"The secret needs at least {SHORTEST_SECRET} characters, since whoever "
            "guesses it can make every student's solution."
        )
    fresh = Register(template.digest, _keyed(secret, "check").hex())
    if not (out / REGISTER).exists():
        return fresh
    register = Register.read(out)
    way_on = "Nothing was changed: use the same again, or choose another --out."
    if register.template != fresh.template:
        raise AuthoringError(f"{out} was set from another family or master. {way_on}")
    if register.secret != fresh.secret:
        raise AuthoringError(f"{out} was set with another secret. {way_on}")
    return register


def _draw(
    template: Template, person: Person, secret: str, register: Register
) -> dict[str, Problem]:
    """A problem for each of the template's places, with an answer that is nobody else's."""
    taken = {label for s in register.settings for label in s.labels.values()}
    problems = {}
    for slot in template.slots.values():
        seed = _keyed(secret, template.path.stem, slot.name, _identity(person))
        problems[slot.name] = draw_problem(slot.family, Random(seed), taken)
        taken.add(problems[slot.name].label)
    return problems


def _keyed(secret: str, *words: str) -> bytes:
    key, message = (json.dumps(part).encode() for part in (secret, words))
    return hmac.digest(key, message, hashlib.sha256)


def _identity(person: Person) -> str:
    return next(iter(lasting_details(person).values())).casefold()


def _public_name(person: Person) -> str:
    """Classmates may see it, so a namesake's has only the end of an identifier."""
    name = person.details["name"]
    if person.name == name:
        return name
    return f"{name} …{_identity(person).partition('@')[0][-3:]}"


def _require_distinct(people: list[Person]) -> None:
    counts = Counter(map(_identity, people))
    if alike := [person.name for person in people if counts[_identity(person)] > 1]:
        raise AuthoringError(
            f"{' and '.join(alike)} cannot be told apart at marking. Give a roster "
            "that has their student numbers or email addresses."
        )


def _file_name(person: Person, register: Register) -> str:
    stem = file_stem(_public_name(person))
    taken = {setting.file.casefold() for setting in register.settings}
    name = f"{stem}.ipynb"
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}.ipynb"
    return name


def _notebooks(master: Master, packages: dict[str, str]) -> list[bytes]:
    return [
        as_bytes(with_setup_cell(make(master), packages))
        for make in (exercise_notebook, solution_notebook)
    ]


def _write_mailing_list(register: Register, out: Path) -> None:
    rows = [["student", "email", "file"]]
    for setting in register.settings:
        cells = setting.student, setting.details.get("email", ""), setting.file
        rows.append([as_text(cell) for cell in cells])
    write_table(out / MAILING_LIST, rows)
