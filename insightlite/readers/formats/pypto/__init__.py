"""PyPTO's swimlanes: tasks on cores, as a merged trace, a raw list, or PyPTO 3's records."""
