"""A comparison as words, tables and JSON."""
