"""Where columns live: in memory, in a scratch folder, or in the cache."""
