"""Figures of hardware counters."""
