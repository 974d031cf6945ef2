import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from unrolled.authoring import AuthoringError
from unrolled.authoring.browser import find_browser
from unrolled.authoring.course import write_course
from unrolled.authoring.site import build_site

DESKTOP = {"width": 1280, "height": 900}
expect.set_options(timeout=30_000)


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser_path" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Builds a copy of the course once for all workers, and returns its site."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def build(name, repo_url):
        course = shared / name
        with FileLock(shared / f"{name}.lock"):
            if not (course / "_build/html").exists():
                shutil.rmtree(course, ignore_errors=True)
                write_course(course)
                build_site(course, repo_url)
        return course / "_build/html"

    return build


@pytest.fixture(scope="session")
def site(built):
    return built("course", None)


@pytest.fixture(scope="session")
def published(built):
    """The site for a made-up repository, whose addresses are read but never fetched."""
    return built("published", "https://github.com/example/course")


@pytest.fixture(scope="session")
def browser_path(skip_outside_ci):
    try:
        return find_browser()
    except AuthoringError as error:
        skip_outside_ci(f"no page was opened. {error}")


# Not for the session: while one Playwright runs, its thread cannot start another.
@pytest.fixture(scope="module")
def browser(browser_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path)


@pytest.fixture
def visit(browser, site, serve):
    """Opens a page. The test fails on any console error or outside request."""
    base, faults, contexts = serve(site), [], []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(name, viewport=DESKTOP, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.route(lambda url: not url.startswith(base), refuse)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda line: line.type == "error" and faults.append(line.text)
        )
        page.goto(f"{base}/{name}.html")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
