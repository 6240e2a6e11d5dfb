"""Every table, declared once for the window, the terminal, reports, exports and Python."""
