"""Plain data: what a profile is, whichever tool wrote it."""
