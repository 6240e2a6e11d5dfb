"""Further views of the code, each one click away from the source pane."""
