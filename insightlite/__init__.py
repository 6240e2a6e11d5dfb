"""A desktop analyzer for NPU kernel profiles.

The public surface is the command line. Every submodule is private and may change.
"""

__version__ = "0.1.0"
