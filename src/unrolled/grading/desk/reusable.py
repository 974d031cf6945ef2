"""The comments that a marker keeps for use again, by question."""

import json
from pathlib import Path
from string import ascii_uppercase

from unrolled.grading import GradingError
from unrolled.grading.desk.entering import Refused, comment
from unrolled.user_files import replace_file

KEYS = ascii_uppercase


class Reusable:
    """The file of them. It is used only under the record's lock."""

    def __init__(self, out: Path) -> None:
        self.path = out / ".marking" / "comments.json"

    def of(self, question: str) -> dict[str, str]:
        """A question's comments by their keys, which never change."""
        return dict(sorted(self._all().get(question, {}).items()))

    def keep(self, question: str, typed: str) -> None:
        """Add a comment under the first free key, unless it is there."""
        text = comment(typed)
        kept = self.of(question)
        if not text:
            raise Refused("Type a comment first, and then keep it.")
        if text in kept.values():
            return
        if len(kept) == len(KEYS):
            raise Refused(f"A question can keep {len(KEYS)} comments: remove one.")
        self._store(question, kept | {min(set(KEYS) - kept.keys()): text})

    def remove(self, question: str, text: str) -> None:
        """Stop offering a comment. The students who were given it keep it."""
        self._store(question, {k: t for k, t in self.of(question).items() if t != text})

    def _all(self) -> dict[str, dict[str, str]]:
        try:
            return json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            raise GradingError(f"{self.path} is damaged: mend or delete it.") from None

    def _store(self, question: str, kept: dict[str, str]) -> None:
        replace_file(self.path, json.dumps(self._all() | {question: kept}).encode())
