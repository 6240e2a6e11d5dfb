"""The heat map of a trace's cores."""
