"""Speed and memory, beside other tools in the same run: `python -m tests.benchmarks`."""
