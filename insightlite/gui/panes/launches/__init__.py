"""The table of kernels and launches."""
