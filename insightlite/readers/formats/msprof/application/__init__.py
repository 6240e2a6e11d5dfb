"""The table of launches that profiling a whole application gives."""
