"""Parsed traces, kept on disk for the next time."""
