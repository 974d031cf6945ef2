"""What the final project's starter notebooks share."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from unrolled.peers import BriefError
from unrolled.training import TrainingError
from unrolled.user_files import UnreadableError

# The readers name the options of `unrolled train`, and a notebook has variables.
VARIABLES = {
    "--encoding gbk": 'ENCODING = "gbk" (Chinese) or "cp1252" (Western European)',
    "stop and add --skip-rows 1": "set SKIP_ROWS = 1",
    "--skip-rows": "SKIP_ROWS",
    "--side": "SIDE",
    "--data": "DATA",
}


class ProjectError(BriefError, ValueError):
    """The project cannot go on. The message names the cause and what to do."""


@contextmanager
def reading(data: str | Path) -> Iterator[Path]:
    """The student's file. What a reader prints or raises is put in a notebook's terms."""
    path = Path(data).expanduser()
    printed = io.StringIO()
    try:
        if not path.exists():
            raise ProjectError(
                f"There is no {path}, seen from {Path.cwd()}. Check DATA. On Colab, "
                "upload your data again whenever the runtime is new."
            )
        with redirect_stdout(printed):
            yield path
    except (TrainingError, UnreadableError, OSError) as error:
        raise ProjectError(_reworded(str(error))) from None
    print(_reworded(printed.getvalue()), end="")


def _reworded(message: str) -> str:
    return re.sub("|".join(VARIABLES), lambda option: VARIABLES[option[0]], message)
