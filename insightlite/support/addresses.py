"""`[user@]host:path`, which stands wherever a path does."""

import os
import re
from pathlib import Path
from typing import NamedTuple

# Only what a name can hold: ssh hands the host to the user's ProxyCommand, which is a shell command.
_ADDRESS = re.compile(r"((?:\w[\w.@\\-]*@)?(?:\w[\w.-]*|\[[\w:.%]+\])):(?!\\)(.*)", re.DOTALL)


class Address(NamedTuple):
    host: str  # with its user, if one was given
    path: str

    def __str__(self) -> str:
        return f"{self.host}:{self.path}"


def address_of(path: Path) -> Address | None:
    """None for a path on this machine. One that exists here is never taken for an address."""
    match = None if path.anchor else _ADDRESS.fullmatch(path.as_posix())
    return Address(match[1], match[2]) if match and not os.path.lexists(path.parts[0]) else None


def absolute(path: Path) -> Path:
    """Links are not resolved, which would change the names that the user knows."""
    if address_of(path):
        return path
    # Windows is not given the whole path: it would take `runs.zip/aux`, a folder in an archive, for a device.
    start = Path(os.path.abspath(path.anchor))  # noqa: PTH100
    return Path(os.path.normpath(start / path))
