"""Listing folders."""

import os
import re
from dataclasses import dataclass
from pathlib import Path


def natural_key(text: str) -> list[str | int]:
    """Sorts core2 before core10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", text))]


@dataclass(frozen=True)
class Folder:
    path: Path
    files: list[str]
    folders: list[str]

    @staticmethod
    def listed(path: Path) -> "Folder":
        files, folders = [], []
        with os.scandir(path) as entries:
            for entry in entries:
                try:
                    if entry.is_dir():
                        folders.append(entry.name)
                    elif entry.is_file():
                        files.append(entry.name)
                except OSError:  # a link that loops, or leads somewhere forbidden
                    continue
        return Folder(path, sorted(files, key=natural_key), sorted(folders, key=natural_key))
