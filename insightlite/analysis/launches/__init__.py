"""Figures of launches, and of events by name."""
