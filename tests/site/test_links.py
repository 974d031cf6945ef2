"""The built site as files: every link and every button has its target."""

from functools import cache
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import notebook_paths, write_course
from unrolled.authoring.notebooks import code_cells, read_notebook
from unrolled.authoring.site import build_site

COLAB = "https://colab.research.google.com/github/example/course/blob/gh-pages/"
RAW = "https://raw.githubusercontent.com/example/course/gh-pages/"


@cache
def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in soup(path).find_all(id=True)}


def pages(site):
    return [path for path in site.rglob("*.html") if "_static" not in path.parts]


def notebook_pages(site, root):
    names = [path.relative_to(root) for path in notebook_paths(root)]
    return [(name.as_posix(), site / name.with_suffix(".html")) for name in names]


def test_no_link_or_anchor_is_broken(site):
    broken, count = [], 0
    for page in pages(site):
        for tag in soup(page).select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            if not url.scheme:
                count += 1
                target = (
                    (page.parent / unquote(url.path)).resolve() if url.path else page
                )
                if not target.is_file() or (
                    url.fragment and unquote(url.fragment) not in anchors(target)
                ):
                    broken.append((page.name, url.geturl()))
    assert count > 100 and broken == []


def test_with_no_address_none_is_invented(site, root):
    for page in pages(site):
        assert not soup(page).select("a[href*='github.com'], a[href*='/github/']")
    offered = {a["href"] for a in soup(site / "book/colab.html").select("a[download]")}
    assert any(link.endswith(".whl") for link in offered)
    for name, page in notebook_pages(site, root):
        assert soup(page).select_one("a.colab")["href"] == "../book/colab.html"
        assert f"../launch/{name}" in offered


@pytest.mark.slow
def test_with_an_address_each_button_opens_a_copy_that_finds_the_wheel(published, root):
    (wheel,) = (published / "launch").glob("*.whl")
    assert (published / ".nojekyll").exists()
    for name, page in notebook_pages(published, root):
        assert soup(page).select_one("a.colab")["href"] == f"{COLAB}launch/{name}"
        first = code_cells(read_notebook(published / "launch" / name))[0]
        assert f'"{RAW}launch/{wheel.name}"' in first.source


def test_the_wheel_is_small_and_holds_only_code(site):
    (wheel,) = (site / "launch").glob("*.whl")
    names = ZipFile(wheel).namelist()
    assert "unrolled/scratch/lstm.py" in names and wheel.stat().st_size < 500_000
    assert not [name for name in names if name.endswith(".ipynb")]


def test_figures_have_their_alternative_text(site):
    images = [
        img for page in pages(site) for img in soup(page).select(".cell_output img")
    ]
    assert images and all(" " in img["alt"] for img in images)


@pytest.mark.slow
def test_a_warning_fails_the_build_and_keeps_the_last_site(tmp_path):
    write_course(tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/data\n")
    (tmp_path / "book/data.md").write_text("# Data\n\n[gone](no_such_page.md)\n")
    (tmp_path / "_build/html").mkdir(parents=True)
    (tmp_path / "_build/html/index.html").write_text("the last site")
    with pytest.raises(AuthoringError, match="no_such_page"):
        build_site(tmp_path)
    assert (tmp_path / "_build/html/index.html").read_text() == "the last site"
