"""The audit pane: operands by line, the overlap of pipes, and the tile loop."""
