"""Who was set which problems: the lecturer's folder that ``unrolled assign`` writes."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from unrolled.grading import GradingError
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.pairing import pair
from unrolled.grading.submissions.roster import Person

FORMAT = 1
STUDENTS = Path("students")
MASTERS = Path("private", "masters")
SOLUTIONS = Path("private", "solutions")
REGISTER = Path("private", "problems.json")
MAILING_LIST = Path("private", "mailing.csv")
# Moodle's own number for a student is left out: it differs between assignments.
IDENTIFIERS = ("number", "login", "email", "id")


@dataclass
class Setting:
    """What one student was given."""

    student: str
    details: dict[str, str]  # the name and the identifiers
    file: str  # of their notebook, their master and their solution
    labels: dict[str, str]  # of the problems, by their places' names
    digest: str = ""  # of the master, as it was written


@dataclass
class Register:
    """Stored as JSON."""

    template: str  # its digest
    secret: str  # a digest, by which another secret is noticed
    settings: list[Setting] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The register of an assignment's folder."""
        path = folder / REGISTER
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") != FORMAT:
                raise GradingError(f"{path} needs a newer release of Unrolled.")
            stored["settings"] = [Setting(**setting) for setting in stored["settings"]]
            return cls(**stored)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise GradingError(
                f"{path} is damaged. To make it again, run `unrolled assign` as before, "
                "with another --out."
            ) from None

    @property
    def edition(self) -> str:
        """Tells this assignment from one that was set otherwise."""
        return f"{self.template}-{self.secret[:12]}"

    def as_json(self) -> bytes:
        """What `read` reads."""
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode()

    def people(self) -> list[Person]:
        """The students, as a roster."""
        return [Person(setting.student, setting.details) for setting in self.settings]

    def settings_of(self, people: Iterable[Person]) -> dict[Person, Setting]:
        """For those who have one. Their roster may be another export of the class."""
        earlier = {Entry(s.student, s.details): s for s in self.settings}
        current = {Entry(p.name, lasting_details(p)): p for p in people}
        pairs = pair(list(earlier), list(current))
        return {current[new]: earlier[old] for new, old in pairs.items()}


def lasting_details(person: Person) -> dict[str, str]:
    """The name, and the identifiers that hold all term, the most lasting first."""
    details = person.details
    return {kind: details[kind] for kind in (*IDENTIFIERS, "name") if kind in details}
