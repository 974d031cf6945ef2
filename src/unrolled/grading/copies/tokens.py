"""Code and text as tokens, without what is cheap to change."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Name, Number, String

LEXER = PythonLexer()
LAYOUT = frozenset("(),;\\")  # a formatter adds and removes these
STRING_MARKS = "'\""
WORD = re.compile(
    r"""
      \\(?:begin|end)\{\w+\*?\}
    | [\u3040-\u30ff\u3400-\u9fff]                    # scripts without spaces
    | \\?[^\W_\u3040-\u30ff\u3400-\u9fff]+
      (?: [_^] (?: \{[^{}]{0,20}\} | \\?[^\W_] ) )*   # a symbol, with its indices
    """,
    re.VERBOSE,
)
TEX_LAYOUT = re.compile(
    r"\\(begin\{.*|end\{.*|left|right|[bB]igg?[lrm]?|q?quad|[dt]?frac|cdot|times"
    r"|text\w*|math\w+|operatorname|displaystyle|[lr]?[vV]ert)"
)


class Token(NamedTuple):
    """A token, and where it is in its text."""

    text: str
    start: int
    end: int
    is_variable: bool = False

    @property
    def is_word(self) -> bool:
        """Whether it is of a language, and not a symbol or a number."""
        is_letter = len(self.text) == 1 and self.text < "\u3040"  # as in `WORD`
        return self.text.isalpha() and not is_letter


def words(text: str, offset: int = 0) -> Iterator[Token]:
    """Words and symbols, without case, punctuation, operators or TeX's layout.

    So a formula, on which right answers must agree, is shorter than a sentence.
    """
    for match in WORD.finditer(text):
        if not TEX_LAYOUT.fullmatch(match[0]):
            word = unicodedata.normalize("NFKC", match[0]).casefold()
            plain = re.sub(r"[{}\s]", "", word)
            yield Token(plain, offset + match.start(), offset + match.end())


def code_and_comments(source: str) -> tuple[list[Token], list[Token]]:
    """The tokens of the code, and apart from them the words of its comments."""
    code: list[Token] = []
    comments: list[Token] = []
    for start, kind, text in LEXER.get_tokens_unprocessed(source):
        end = start + len(text)
        if text.isspace() or text.strip() in LAYOUT:
            continue
        if kind in Comment or kind in String.Doc:
            comments += words(text, start)
        elif kind in Name.Decorator:  # or a matrix product, as in `x @W`
            code.append(Token("@", start, start + 1))
            code.append(Token(text[1:], start + 1, end, is_variable=True))
        elif kind in Name and kind not in Name.Builtin:
            is_attribute = bool(code) and code[-1].text == "."
            code.append(Token(text, start, end, is_variable=not is_attribute))
        elif kind in Number:
            code.append(Token(re.sub(r"\.0*$", "", text), start, end))
        elif kind not in String or text.strip(STRING_MARKS):
            code.append(Token(text, start, end))
    return code, comments
