"""Finding the runs under a path, and the reader for each."""
