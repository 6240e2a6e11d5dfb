"""Figures of a selection: by pipe, line, call and execution."""
