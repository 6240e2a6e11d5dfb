"""The panes of a task graph."""
