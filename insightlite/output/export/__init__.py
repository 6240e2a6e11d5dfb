"""Data for other programs: tables, and traces."""
