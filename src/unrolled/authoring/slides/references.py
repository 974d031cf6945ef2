"""A line such as ``@equation 6.9``, as the HTML of what it names in a chapter."""

import re
from functools import cache
from pathlib import PurePosixPath

from unrolled.authoring.contents import Contents
from unrolled.authoring.slides import SlideError
from unrolled.authoring.slides.chapter import Chapter
from unrolled.authoring.slides.figures import WHOLE, Pictures, Range
from unrolled.authoring.slides.listings import listing_html, table_html
from unrolled.authoring.slides.markup import MARKDOWN, equation_html
from unrolled.authoring.slides.selecting import SELECTION

NUMBER = r"(?P<number>(?:\d+|[A-Z])\.\d+)"
TEXT = r"`(?P<text>[^`]+)`"
LINES = rf"(?: +lines +(?P<lines>{SELECTION}))?"
BY_ROWS = r"(?P<by_rows> +by rows)?"
# Of each kind of reference: what may follow its name, and an example for the message.
FORMS = {
    "equation": (rf"(?:{NUMBER}|{TEXT}){BY_ROWS}", "6.11 by rows"),
    "figure": (
        rf"{NUMBER}(?:(?P<still> +still)| +frames(?P<frames>(?:,? +\d+)+))?"
        r"(?: +down +(?P<down>\d+-\d+))?(?: +across +(?P<across>\d+-\d+))?",
        "6.9 frames 1 3 7 down 0-50 across 0-100",
    ),
    "code": (rf"(?:(?P<name>[\w.]+)|{TEXT}){LINES}", "lstm_step lines `a =` to `c =`"),
    "output": (TEXT + LINES, "`bits per byte` lines `RNN`, `LSTM`"),
    "table": (
        rf"{TEXT}(?: +rows +(?P<rows>{SELECTION}))?"
        rf"(?: +columns +(?P<columns>{SELECTION}))?{BY_ROWS}",
        "`Symbol` rows `gates` columns `Symbol`, `Shape` by rows",
    ),
    "check": (NUMBER, "6.1"),
    "prediction": (rf"(?:{TEXT})?", "`which is worse`"),
}
Parts = dict[str, str]  # of a reference, by the names above; empty where not given


class References:
    """Resolves one deck's references. A number may be of another chapter."""

    def __init__(self, contents: Contents, deck: str, pictures: Pictures) -> None:
        self.contents = contents
        self.page = f"chapters/{deck}"
        self.pictures = pictures
        self.chapter = cache(lambda page: Chapter(contents.root / f"{page}.ipynb"))

    def html(self, reference: str) -> str:
        """``reference`` is the line, and the indented steps under it."""
        line, *steps = (line.strip() for line in reference.strip().split("\n"))
        kind, parts = _parse(line)
        steps = [step for step in steps if step]
        if steps and kind not in ("code", "output"):
            raise SlideError("Only @code and @output take indented steps.")
        number = parts.get("number")
        page = self._page_of(number) if number else self.page
        if page not in self.contents.pages:
            return f"<p>{kind.capitalize()} {number} is not in this course.</p>"
        try:
            return self._quote(self.chapter(page), kind, parts, steps)
        except SlideError as error:
            raise SlideError(f"{line}, in {page}.ipynb: {error}") from None

    def _quote(
        self, chapter: Chapter, kind: str, parts: Parts, steps: list[str]
    ) -> str:
        text = parts.get("text", "")
        by_rows = bool(parts.get("by_rows"))
        match kind:
            case "equation":
                tex, number = chapter.equation(text or f"\\tag{{{parts['number']}}}")
                return equation_html(tex, number, by_rows)
            case "figure":
                return self._figure(chapter, parts)
            case "code":
                code = chapter.code(text) if text else chapter.definition(parts["name"])
                return listing_html(code, kind, parts["lines"], steps)
            case "output":
                return listing_html(chapter.output(text), kind, parts["lines"], steps)
            case "table":
                table = chapter.table(text)
                return table_html(table, parts["rows"], parts["columns"], by_rows)
            case "check":
                question, answer = map(MARKDOWN.render, chapter.check(parts["number"]))
                answer = f'<div class="answer fragment">{answer}</div>'
                return _question_html(question) + answer
            case _:
                return _question_html(MARKDOWN.render(chapter.prediction(text)))

    def _figure(self, chapter: Chapter, parts: Parts) -> str:
        output = chapter.figure(parts["number"])
        part = _range(parts["down"]), _range(parts["across"])
        numbers = [int(number) for number in re.findall(r"\d+", parts["frames"])]
        if "frames" in output["metadata"] and not parts["still"]:
            return self.pictures.moving(output, numbers, *part)
        if numbers:
            raise SlideError("This figure does not move, and has no frames.")
        return self.pictures.still(output, *part)

    def _page_of(self, number: str) -> str:
        """Chapter 6 is ``06_…``, and one without a number goes by its initial."""
        label = number.partition(".")[0]
        start = f"{int(label):02}_" if label.isdigit() else label.lower()
        for page in (self.page, *self.contents.pages, *self.contents.whole):
            path = PurePosixPath(page)
            if path.parent.name == "chapters" and path.name.startswith(start):
                return page
        raise SlideError(f"There is no chapter {label}.")


def _parse(line: str) -> tuple[str, Parts]:
    kind, _, rest = line.removeprefix("@").replace("\t", " ").partition(" ")
    if kind not in FORMS:
        raise SlideError(f"@{kind} is none of @{', @'.join(FORMS)}.")
    form, example = FORMS[kind]
    if not (match := re.fullmatch(form, rest.strip())):
        raise SlideError(f"{line} is not understood. In full: @{kind} {example}")
    return kind, match.groupdict("")


def _range(text: str) -> Range:
    start, _, end = text.partition("-")
    return (int(start), int(end)) if text else WHOLE


def _question_html(question: str) -> str:
    return f'<div class="question">{question}</div>'
