"""The output of `msprof op simulator`."""
