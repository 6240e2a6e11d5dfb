"""Widgets and models that several panes use."""
