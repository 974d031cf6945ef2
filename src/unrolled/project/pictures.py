"""A student's pictures, from a folder or a zip, in three parts."""

import hashlib
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet
from sklearn.neighbors import radius_neighbors_graph
from sklearn.preprocessing import normalize
from torch.nn import functional as F

from unrolled.project import ProjectError, reading
from unrolled.training import TrainingError
from unrolled.training.picture_folder import MOST_HELD_OUT, read_pictures
from unrolled.user_files import UnreadableError, text_codec

LARGEST = 10_000_000_000  # bytes, unpacked
SIDES = range(16, 257)
GROUP_MARK = "__"  # in a file's name, what stands before it names a group


class Pictures(NamedTuple):
    """One row for each picture."""

    images: NDArray[np.float32]  # (N, 3, side, side)
    labels: NDArray[np.int64]
    files: NDArray[np.str_]  # as class/name

    def take(self, rows: Any) -> "Pictures":
        """Those rows alone."""
        return Pictures(self.images[rows], self.labels[rows], self.files[rows])


def read_own_pictures(
    data: str | Path, side: int, encoding: str
) -> tuple[list[str], Pictures]:
    """The classes' names, and the pictures. ``encoding`` is of the names in a zip."""
    if side not in SIDES:
        raise ProjectError(
            f"SIDE must be a whole number from {SIDES[0]} to {SIDES[-1]}."
        )
    with reading(data) as path:
        is_zip = path.suffix.lower() == ".zip"
        classes = (
            _read_zip(path, side, encoding) if is_zip else read_pictures(path, side)
        )
    rows = [
        (square, label, f"{name}/{file.name}")
        for label, (name, squares) in enumerate(classes.items())
        for file, square in sorted(squares.items())
    ]
    return list(classes), Pictures(*map(np.array, zip(*rows, strict=True)))


def _read_zip(path: Path, side: int, encoding: str) -> dict[str, dict[Path, Any]]:
    with TemporaryDirectory() as scratch:
        try:
            with ZipFile(path, metadata_encoding=text_codec(encoding).name) as archive:
                if sum(member.file_size for member in archive.infolist()) > LARGEST:
                    raise BadZipFile(f"it holds over {LARGEST // 10**9} GB")
                archive.extractall(scratch)
        except UnicodeError:
            raise UnreadableError(
                f"The names in {path} are not in {encoding}. Windows writes them in its "
                'own encoding: try ENCODING = "gbk" (Chinese) or "cp850" (Western European).'
            ) from None
        except (BadZipFile, RuntimeError, zlib.error) as error:
            raise UnreadableError(
                f"{path} cannot be unpacked: {error}. If it is still uploading, wait."
            ) from None
        try:
            return read_pictures(_inside_wrapping(Path(scratch)), side)
        except (TrainingError, UnreadableError) as error:
            message = str(error).replace(scratch, str(path))
            raise UnreadableError(message) from None


def _inside_wrapping(folder: Path) -> Path:
    """Zipping a folder puts it round the classes, and a Mac adds one of its own."""
    entries = [p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX"))]
    is_wrapped = len(entries) == 1 and any(p.is_dir() for p in entries[0].glob("*"))
    return _inside_wrapping(entries[0]) if is_wrapped else folder


def thumbnails(images: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rows whose dot products are the correlations of the pictures, at 16 × 16."""
    rows = F.adaptive_avg_pool2d(torch.from_numpy(images), 16).flatten(1).numpy()
    return normalize(rows - rows.mean(axis=1, keepdims=True))


def group_pictures(pictures: Pictures, alike: float) -> NDArray[np.str_]:
    """For each picture, the first file of the group that it must stay with.

    Pictures of one class are joined if they correlate by ``alike`` or more, and any
    pictures are joined if their names have the same start before `GROUP_MARK`.
    """
    links = DisjointSet(pictures.files)
    for label in np.unique(pictures.labels):
        images, _, files = pictures.take(pictures.labels == label)
        near = radius_neighbors_graph(thumbnails(images), 1 - alike, metric="cosine")
        for i, j in zip(*near.nonzero(), strict=True):
            links.merge(files[i], files[j])
    first_named: dict[str, str] = {}
    for file in pictures.files:
        name, mark, _ = file.partition("/")[2].partition(GROUP_MARK)
        if mark:
            links.merge(file, first_named.setdefault(name.casefold(), file))
    firsts = {links[min(files)]: min(files) for files in links.subsets()}
    return np.array([firsts[links[file]] for file in pictures.files])


def split_groups(pictures: Pictures, groups: NDArray[np.str_]) -> list[NDArray[Any]]:
    """The training, validation and test rows. Each has whole groups, and every class."""
    names, group_of = np.unique(groups, return_inverse=True)
    counts = np.zeros((len(names), pictures.labels.max() + 1), int)
    np.add.at(counts, (group_of, pictures.labels), 1)
    totals = counts.sum(axis=0)
    wanted = np.minimum(totals // 5, MOST_HELD_OUT)
    # By a hash, so that a few new pictures, or another side, move few of the others.
    order = np.argsort([hashlib.sha256(name.encode()).hexdigest() for name in names])
    part_of = np.zeros(len(names), int)
    for part in (2, 1):
        held = np.zeros_like(totals)
        for k in order[part_of[order] == 0]:
            room = np.where(held, wanted - held, totals // 3)  # a first may be larger
            if (counts[k] <= room.clip(min=0)).all():
                part_of[k] = part
                held += counts[k]
    parts = [np.flatnonzero(part_of[group_of] == part) for part in range(3)]
    for rows in parts:
        if missing := set(pictures.labels) - set(pictures.labels[rows]):
            name = pictures.files[pictures.labels == min(missing)][0].partition("/")[0]
            raise ProjectError(
                f"The pictures of {name} fall into too few groups to fill three parts. "
                "Add pictures of other subjects, or raise ALIKE if they are not copies."
            )
    return parts
