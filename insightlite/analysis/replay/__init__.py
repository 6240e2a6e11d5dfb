"""What if? The dependency graph is run again with edits, to predict a change before it is made."""
