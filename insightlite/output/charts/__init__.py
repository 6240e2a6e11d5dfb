"""Where the parts of a chart go, for the window and for reports."""
