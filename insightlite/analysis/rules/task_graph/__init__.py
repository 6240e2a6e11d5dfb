"""The rules and the verdict for a graph of tasks."""
