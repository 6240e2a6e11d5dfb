"""A run on disk."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    """Something that can be opened: a folder or a file, and the reader for it."""

    path: Path
    kind: str
    name: str
    recorded_at: float  # seconds since the epoch
