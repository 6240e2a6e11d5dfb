"""The pane that lists runs."""
