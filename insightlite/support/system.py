"""What differs between Windows and other systems, in one place so that tests can play either."""

import os
import re
import shlex
import sys
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"
IGNORES_CASE = sys.platform in ("win32", "darwin")  # in the names of files

_NEEDS_NO_QUOTES = re.compile(r"[\w+=:./\\-]+")
_ACTS_IN_DOUBLE_QUOTES = re.compile(r'["$`%!\x00-\x1f“”„]|\\$')


def find_program(name: str) -> str | None:
    """On the PATH alone. Windows looks in the current folder first, and that may be a profile that someone sent."""
    has_suffix = not IS_WINDOWS or Path(name).suffix.lower() in _program_suffixes()
    folders = [""] if os.path.dirname(name) else filter(os.path.isabs, os.get_exec_path())  # noqa: PTH120
    files = (Path(folder, name + end) for folder in folders for end in ([""] if has_suffix else _program_suffixes()))
    return next((str(file.absolute()) for file in files if os.access(file, os.X_OK) and file.is_file()), None)


def _program_suffixes() -> list[str]:
    return os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";")


def quoted(word: str) -> str:
    """For a command that the user is to copy. cmd.exe knows no single quotes; bash and PowerShell know both kinds."""
    if not IS_WINDOWS or _ACTS_IN_DOUBLE_QUOTES.search(word):
        return shlex.quote(word)
    return word if _NEEDS_NO_QUOTES.fullmatch(word) else f'"{word}"'


def without_length_limit(folder: Path) -> Path:
    """Windows refuses a path of over 260 characters, unless it is spelt this way."""
    text = os.path.abspath(folder)  # noqa: PTH100
    if sys.platform != "win32" or text.startswith("\\\\?\\"):
        return folder
    return Path("\\\\?\\UNC" + text[1:] if text.startswith("\\\\") else "\\\\?\\" + text)
