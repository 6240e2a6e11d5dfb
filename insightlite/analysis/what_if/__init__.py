"""The questions that a replay answers: these edits, each line, and the findings' fixes in turn."""
