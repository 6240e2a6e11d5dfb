"""Numbers, sentences and colours, the same on every surface."""
