"""Panes and dialogs that are one table, for what is no instruction trace."""
