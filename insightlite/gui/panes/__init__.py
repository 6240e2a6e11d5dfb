"""A folder for each pane."""
