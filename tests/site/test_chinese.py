"""Chinese can be read on a device that has no font for it."""

import re

import pytest
from fontTools.ttLib import TTFont

from unrolled.trained import load_trained

HAN = re.compile("[\u3400-\u9fff]")


@pytest.fixture(scope="module")
def fonts(site):
    return [TTFont(path) for path in site.glob("_static/chinese-*.woff")]


def test_the_parts_hold_all_that_a_page_or_the_poet_writes(site, fonts):
    texts = [path.read_text("utf-8") for path in site.glob("[bces]*/*.html")]
    texts += load_trained("poet").config["tokens"]
    wanted = set(HAN.findall("".join(texts)))
    held = {chr(code) for font in fonts for code in font.getBestCmap()}
    assert len(wanted) > 3000 and wanted <= held


def test_each_part_keeps_the_fonts_licence(fonts):
    assert len(fonts) == 3
    assert all("Open Font License" in font["name"].getDebugName(13) for font in fonts)


def test_the_front_page_draws_its_chinese_from_one_small_part_at_most(visit):
    page = visit("book/welcome")
    page.evaluate("document.fonts.ready")
    loaded = "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    assert [name.strip('"') for name in page.evaluate(loaded)].count(
        "Site Chinese"
    ) == 1
    fetched = page.evaluate(
        "performance.getEntriesByType('resource').map(r => r.toJSON())"
    )
    assert (
        sum(r["decodedBodySize"] for r in fetched if "chinese-" in r["name"]) < 100_000
    )
