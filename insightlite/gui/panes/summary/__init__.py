"""The summary pane: the tree of pipe ratios."""
