"""The hot spots pane: the selection ranked by line and by instruction name."""
