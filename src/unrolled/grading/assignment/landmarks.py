"""How an exercise notebook's special cells are recognised, without importing Otter."""

CHECKS_ID = "checks"
PROBLEM = "# PROBLEM"  # in a master: the place for a problem of each student's own
PLACEHOLDER = "_Type your answer"  # how Otter starts the cell for a derivation
QUESTION = "unrolled_question"  # a cell's metadata, only while the master is in memory
