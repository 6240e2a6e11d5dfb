"""The command that a double-click runs."""

import contextlib
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

_NAME = "insightlite-window"  # on Windows it opens no console


def launcher_command() -> list[str]:
    program = Path(sys.executable)
    for folder in (str(program.parent), sysconfig.get_path("scripts"), None):
        if found := shutil.which(_NAME, path=folder):
            return [str(Path(found).absolute())]
    windowed = program.with_name("pythonw.exe")
    return [str(windowed if windowed.exists() else program), "-m", "insightlite", "open"]


def output_of(*command: str | Path, environment: dict[str, str] | None = None) -> str | None:
    """None if the system has no such helper, or it failed."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        done = subprocess.run(
            command, capture_output=True, timeout=60, check=True, env=environment, creationflags=flags
        )
        return done.stdout.decode(errors="replace").strip()
    return None
