"""A deck's pictures: a chapter's figures, their frames, and a lecturer's own files."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from PIL import Image

from unrolled.authoring.slides import FOLDER, SlideError
from unrolled.authoring.slides.chapter import Json
from unrolled.authoring.slides.layers import layers_html

# `plots.frames.stored_pictures`, which authoring may not import.
ReadFrames = Callable[[Mapping[str, Any]], list[Image.Image]]
Range = tuple[int, int]  # in per cent of a figure's height or width
WHOLE = (0, 100)


class Pictures:
    """Gathers the files that one deck needs, by their paths from its page."""

    def __init__(self, deck: str, read_frames: ReadFrames) -> None:
        self.deck = deck
        self.read_frames = read_frames
        self.files: dict[str, bytes] = {}

    def still(self, output: Json, down: Range, across: Range) -> str:
        """The figure as the notebook shows it."""
        png = b64decode(output["data"]["image/png"])
        if (down, across) != (WHOLE, WHOLE):
            png = _encode(_crop(Image.open(BytesIO(png)), down, across), "png")
        return layers_html([_image(self._add(png, ".png"), _alt(output))], "figure")

    def moving(
        self, output: Json, numbers: list[int], down: Range, across: Range
    ) -> str:
        """The frames of those ``numbers``, counted from 1, or else all: each a step."""
        stored = output["metadata"]["frames"]
        frames = self.read_frames(stored)
        indices = [number - 1 for number in numbers] or list(range(len(frames)))
        if not all(0 <= index < len(frames) for index in indices):
            raise SlideError(f"Its frames are numbered from 1 to {len(frames)}.")
        layers = []
        for index in indices:
            webp = _encode(_crop(frames[index], down, across), "webp")
            caption = f'<p class="remark">{escape(stored["captions"][index])}</p>'
            layers.append(_image(self._add(webp, ".webp"), _alt(output)) + caption)
        printed = stored["still"] if stored["still"] in indices else indices[-1]
        return layers_html(layers, "figure", indices.index(printed))

    def own(self, sources: Path, address: str) -> str:
        """The address in the deck of a picture that lies in the folder ``sources``."""
        path = sources / unquote(address)
        if not path.is_file():
            raise SlideError(
                f"{address} is not a file in {FOLDER}/. A deck works offline, so save "
                "the picture there."
            )
        return self._add(path.read_bytes(), path.suffix)

    def _add(self, data: bytes, suffix: str) -> str:
        path = f"pictures/{self.deck}/{sha256(data).hexdigest()[:16]}{suffix}"
        self.files[path] = data
        return quote(path)


def _crop(picture: Image.Image, down: Range, across: Range) -> Image.Image:
    if not all(start < end <= 100 for start, end in (down, across)):
        raise SlideError("A part of a figure is a range of per cent, such as 0-50.")
    top, bottom = (picture.height * share // 100 for share in down)
    left, right = (picture.width * share // 100 for share in across)
    return picture.crop((left, top, right, bottom))


def _encode(picture: Image.Image, kind: str) -> bytes:
    file = BytesIO()
    picture.save(file, kind, quality=92, method=0)
    return file.getvalue()


def _alt(output: Json) -> str:
    return output["metadata"].get("image/png", {}).get("alt", "")


def _image(address: str, alt: str) -> str:
    return f'<div class="frame"><img src="{address}" alt="{escape(alt)}"></div>'
