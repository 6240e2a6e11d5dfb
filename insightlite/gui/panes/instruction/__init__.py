"""The pane for one clicked instruction."""
