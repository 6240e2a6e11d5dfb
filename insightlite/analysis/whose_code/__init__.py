"""Which files of a profile are the user's own, and which are libraries."""
