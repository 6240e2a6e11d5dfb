"""The command that a double-click runs."""

import contextlib
import subprocess
import sys
import sysconfig
from pathlib import Path

from insightlite.support.system import find_program

_NAME = "insightlite-window"  # on Windows it opens no console


def launcher_command() -> list[str]:
    program = Path(sys.executable)
    for place in (program.with_name(_NAME), Path(sysconfig.get_path("scripts"), _NAME), _NAME):
        if found := find_program(str(place)):
            return [found]
    windowed = program.with_name("pythonw.exe")
    return [str(windowed if windowed.exists() else program), "-m", "insightlite", "open"]


def output_of(name: str, *arguments: str | Path, environment: dict[str, str] | None = None) -> str | None:
    """None if the system has no such helper, or it failed."""
    if not (program := find_program(name)):
        return None
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        done = subprocess.run(
            [program, *arguments], capture_output=True, timeout=60, check=True, env=environment, creationflags=flags
        )
        return done.stdout.decode(errors="replace").strip()
    return None
