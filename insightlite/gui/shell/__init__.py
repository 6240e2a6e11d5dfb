"""What surrounds the panes: the window, its actions, docks and dialogs."""
