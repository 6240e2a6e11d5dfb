"""Pure functions of a profile and a selection. The window and the terminal call the same ones."""
