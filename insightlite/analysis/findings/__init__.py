"""The verdict and the findings. A rule is a small function, with its thresholds and their origin beside it."""
