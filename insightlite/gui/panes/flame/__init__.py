"""The flame graph of the inline stacks."""
