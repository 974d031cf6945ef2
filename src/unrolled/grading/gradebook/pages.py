"""The templates of the pages in a marks folder."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.typeset import typeset

PAGES = Environment(
    loader=PackageLoader("unrolled.grading.gradebook"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
PAGES.filters |= {"figure": figure, "typeset": typeset}
