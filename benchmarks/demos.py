"""Each demo's slowest answer in Chromium, on a built site: python -m benchmarks.demos"""

import re
import sys
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import Page, sync_playwright

from unrolled.authoring.browser import find_browser
from unrolled.authoring.site import SiteHandler

# As long as each allows. A drawing has one size, so the first example serves.
LONGEST = {
    "03_convolution": {},
    "04_pooling_lcn": {},
    "06_lstm": {"text": "word " * 20},
    "10_attention": {"text": "我不知道他明天会不会来我们学校。"},
    "11_word_vectors": {"words": "France : Paris, Italy"},
    "12_elmo": {"word": "a", "first": "a " * 25, "second": "a " * 25},
    "14_poetry": {"message": "風雲龍馬長樂萬歲"},
}
REPEATS = 5


class QuietHandler(SiteHandler):
    def log_message(self, *_: object) -> None:
        pass


def answer_time(page: Page) -> float:
    """The seconds that the page reports, from the press to the answer on the screen."""
    page.click(".demo [type=submit]")
    page.wait_for_selector(".demo[data-state=ready]", timeout=120_000)
    if page.locator(".demo-refusal").count():
        raise ValueError(page.inner_text(".demo-refusal"))
    return float(re.findall(r"\d+\.\d+", page.inner_text(".demo-status"))[0])


def main(site: Path) -> None:
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(QuietHandler, directory=site)
    )
    Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        for chapter, values in LONGEST.items():
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/chapters/{chapter}.html")
            page.locator(".demo-examples button").first.click()
            page.wait_for_selector(".demo[data-state=ready]", timeout=120_000)
            for field, text in values.items():
                page.fill(f".demo [name={field}]", text)
            times = [answer_time(page) for _ in range(REPEATS)]
            print(
                f"{chapter:16} median {median(times):.2f} s, worst {max(times):.2f} s"
            )
            page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "_build/html"))
