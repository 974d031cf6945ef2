"""A reader's folder of pictures, with a subfolder for each class."""

import hashlib
import mimetypes
import unicodedata
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unrolled.data.picture_files import square_picture
from unrolled.training import TrainingError

Square: TypeAlias = NDArray[np.float32]
Labelled: TypeAlias = tuple[NDArray[np.float32], NDArray[np.int64]]

FEWEST = 5  # different pictures in a class, so that a fifth can be held out
MOST_HELD_OUT = 200  # of each class
MOST_PIXELS = 50_000 * 48**2  # after scaling; as floats they take 1.4 GB
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}
LAYOUT = "--data needs a folder with a subfolder of pictures for each class"


def read_classes(folder: Path, side: int) -> tuple[list[str], Labelled, Labelled]:
    """The classes' names, then the training and the held-out images with their labels."""
    classes = read_pictures(folder, side)
    train = []
    held_out = []
    for pictures in classes.values():
        squares = list(pictures.values())
        cut = min(len(squares) // FEWEST, MOST_HELD_OUT)
        held_out.append(squares[:cut])
        train.append(squares[cut:])
    return list(classes), _labelled(train), _labelled(held_out)


def read_pictures(folder: Path, side: int) -> dict[str, dict[Path, Square]]:
    """The different pictures of each class, by their files."""
    files = _list_classes(folder)
    count = sum(map(len, files.values()))
    if count > (most := MOST_PIXELS // side**2):
        raise TrainingError(
            f"{folder} has {count:,} pictures, and the limit is {most:,} at --side "
            f"{side}: use fewer, or a smaller --side."
        )
    classes = {}
    seen: dict[bytes, Path] = {}
    for name, paths in files.items():
        squares = _read_distinct(paths, side, seen)
        if len(squares) < FEWEST:
            raise TrainingError(
                f"A class needs {FEWEST} different pictures, and {folder / name} has "
                f"{len(squares)}."
            )
        classes[name] = squares
    return classes


def _list_classes(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        fault = "is a file" if folder.exists() else "does not exist"
        raise TrainingError(f"{folder} {fault}: {LAYOUT}.")
    files = {}
    for entry in _entries(folder):
        if not entry.is_dir():
            raise TrainingError(f"{entry} is in no class: {LAYOUT}.")
        paths = _entries(entry)
        if inner := next(filter(Path.is_dir, paths), None):
            raise TrainingError(f"{inner} is a folder inside a class: {LAYOUT}.")
        files[unicodedata.normalize("NFC", entry.name)] = paths
    if len(files) < 2:
        raise TrainingError(f"{folder} has fewer than two subfolders: {LAYOUT}.")
    return dict(sorted(files.items()))


def _entries(folder: Path) -> list[Path]:
    """Its subfolders, and the files that may be pictures: not a .txt, but a .heic."""

    def counts(path: Path) -> bool:
        if path.name.startswith(".") or path.name.lower() in SYSTEM_FILES:
            return False
        kind, _ = mimetypes.guess_type(path.name)
        return path.is_dir() or kind is None or kind.startswith("image/")

    return sorted(filter(counts, folder.iterdir()))


def _read_distinct(
    paths: list[Path], side: int, seen: dict[bytes, Path]
) -> dict[Path, Square]:
    """One copy of each picture, so that none is both trained on and held out.

    Their order comes from their pixels, and so does not depend on the files' names.
    """
    squares = {}
    for path in paths:
        square = square_picture(path, side)
        digest = hashlib.sha256(square.tobytes()).digest()
        first = seen.setdefault(digest, path)
        if first.parent != path.parent:
            raise TrainingError(
                f"{first} and {path} are the same picture in two classes: remove one."
            )
        squares[digest] = square
    return {seen[digest]: squares[digest] for digest in sorted(squares)}


def _labelled(classes: list[list[Square]]) -> Labelled:
    images = np.stack([square for squares in classes for square in squares])
    sizes = [len(squares) for squares in classes]
    return images, np.repeat(np.arange(len(classes), dtype=np.int64), sizes)
