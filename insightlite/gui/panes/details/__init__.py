"""The details pane: the hardware counters of an on-board run, a page for each question."""
