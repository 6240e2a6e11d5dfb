"""The rounds of tuning: noticing a new run, and remembering each after its files are gone."""
