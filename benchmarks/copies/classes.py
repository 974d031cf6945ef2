"""Made-up students: model-written answers to real sets, and disguised copies."""

import ast
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from unrolled.grading.copies.pieces import Piece

ROOT = Path(__file__).parents[2]
HEADING = re.compile(r"^== (\w+) (\w+)\n", re.M)
Disguise = Callable[[list[Piece], random.Random], list[Piece]]


def independent_answers(name: str) -> dict[str, list[Piece]]:
    """Each author's answers, with the tests' other right answers as one more author."""
    text = (Path(__file__).with_name("answers") / f"{name}.txt").read_text("utf-8")
    parts = HEADING.split(text)[1:]
    authors = defaultdict(list)
    for author, question, answer in zip(*(parts[k::3] for k in range(3)), strict=True):
        authors[author].append(Piece(question, answer, question.startswith("q")))
    others = (ROOT / f"tests/exercises/answers/{name}.toml").read_text("utf-8")
    for question, answers in tomllib.loads(others).items():
        authors["other"].append(Piece(question, answers["right"], True))
    return authors


def renamed(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """With new names and layout, other comments, and the cells in another order."""

    def rename(tree: ast.Module) -> None:
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        local -= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        suffix = chance.randrange(1000)
        for node in names:
            if node.id in local:
                node.id = f"my_{node.id[::-1]}{suffix}"

    pieces = [_edited(piece, rename) for piece in pieces]
    return chance.sample(pieces, len(pieces))


def reworked(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """Renamed, with a third of the products turned round, some idle statements, and
    one word in eight changed."""

    def rework(tree: ast.Module) -> None:
        for node in list(ast.walk(tree)):
            is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
            if isinstance(node, ast.BinOp) and is_product and chance.random() < 1 / 3:
                node.left, node.right = node.right, node.left
            if isinstance(node, ast.FunctionDef):
                idle = ast.parse(f"unused = {chance.randrange(1000)}").body[0]
                node.body.insert(chance.randrange(len(node.body)), idle)

    def reword(word: re.Match[str]) -> str:
        return f"word{chance.randrange(1000)}" if chance.random() < 1 / 8 else word[0]

    return [
        _edited(piece, rework)
        if piece.is_code
        else piece._replace(text=re.sub(r"(?<!\S)\w+", reword, piece.text))
        for piece in renamed(pieces, chance)
    ]


def code_alone(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """The renamed code, without the derivations."""
    return [piece for piece in renamed(pieces, chance) if piece.is_code]


def reworked_code_alone(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """The reworked code, without the derivations."""
    return [piece for piece in reworked(pieces, chance) if piece.is_code]


def derivations_alone(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """The reworded derivations, without the code."""
    return [p for p in reworked(pieces, chance) if p.question.startswith("d")]


def longest_function(pieces: list[Piece], chance: random.Random) -> list[Piece]:
    """One coded answer, renamed."""
    return [max(code_alone(pieces, chance), key=lambda piece: len(piece.text))]


def _edited(piece: Piece, edit: Callable[[ast.Module], None]) -> Piece:
    if not piece.is_code:
        return piece
    tree = ast.parse(piece.text)
    edit(tree)
    return piece._replace(text=ast.unparse(tree))


DISGUISES: list[Disguise] = [
    renamed,
    reworked,
    code_alone,
    reworked_code_alone,
    derivations_alone,
    longest_function,
]
