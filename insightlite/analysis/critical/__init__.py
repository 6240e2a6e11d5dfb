"""The dependencies that a trace implies, and the chains through them."""
