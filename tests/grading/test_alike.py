"""Copies, through the command."""

import pytest

SUM = " + ".join(f"x * {k} - {k} * x" for k in range(1, 12))
LONG = f"def double(x):\n    x = np.array(x)\n    return 2 * x + {SUM}"


@pytest.mark.parametrize("has_derivation", [True, False])
def test_a_late_copy_is_shown_to_the_lecturer_alone(course, has_derivation):
    if not has_derivation:
        course.write_master(course.cells()[:-6])
    course.hand_in("ann.ipynb", double=LONG)
    before = course.grade()["ann"]
    assert "Nothing stood out" in course.page("summary")
    rows = course.grade(source=course.hand_in("late/bob.ipynb", double=LONG))
    assert "<td>ann; bob" in course.page("summary")
    for row in rows.values():
        assert (row["status"], row["score"]) == (before["status"], before["score"])
    assert "bob" not in course.page("feedback/ann")
