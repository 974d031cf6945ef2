"""`unrolled mark`: a local page for marking by hand, one answer at a time."""
