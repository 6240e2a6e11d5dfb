"""The output of `msprof op` on real hardware."""
