"""The headings of grades.csv, other than the questions' and the lecturer's own."""

STAMP = "row_stamp"
LEADING = ("student", "file", "status", "score", "max_score", STAMP)
SUBMITTED = "submitted"
EXTENSION = "extension"
PENALTY = "late_penalty"
COMPUTED = ("student", "file", "status", "max_score", STAMP, PENALTY)  # on every run
# Not `comment`, which a lecturer may well use for notes that no student should read.
FEEDBACK = "feedback"


def feedback_on(question: str) -> str:
    """The column of the comments on a question."""
    return f"{FEEDBACK}_{question}"
