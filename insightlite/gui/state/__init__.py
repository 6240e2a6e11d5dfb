"""What is open and chosen. Panes follow it, and never call each other."""
