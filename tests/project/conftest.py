import io
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

WORDS = "春 夏 秋 冬 山 水 风 花 雪 月 江 河 天 地 人 心".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sentences(rng):
    """Different Chinese sentences, each of 39 bytes."""
    return lambda count: ["".join(rng.choice(WORDS, 12)) + "。" for _ in range(count)]


@pytest.fixture
def photo_zip(rng, tmp_path):
    """Writes JPEGs of mixed sizes, zipped as a Mac does it."""

    def write(classes=("猫", "dog"), count=10):
        with ZipFile(tmp_path / "pets.zip", "w") as archive:
            for name in classes:
                for k in range(count):
                    blotches = Image.fromarray(
                        rng.integers(256, size=(6, 6, 3), dtype=np.uint8)
                    )
                    jpeg = io.BytesIO()
                    blotches.resize(tuple(rng.integers(60, 200, 2))).save(jpeg, "JPEG")
                    archive.writestr(f"pets/{name}/IMG_{k}.JPG", jpeg.getvalue())
                    archive.writestr(f"__MACOSX/pets/{name}/._IMG_{k}.JPG", b"\0")
        return tmp_path / "pets.zip"

    return write
