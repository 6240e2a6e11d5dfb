#!/usr/bin/env python3
"""Sets a checkout up, then runs it.

    python3 packaging/bootstrap.py demo      open the window on a sample
    python3 packaging/bootstrap.py test      run the tests; further arguments go to pytest
    python3 packaging/bootstrap.py setup     only set up, with the development tools
    python3 packaging/bootstrap.py freeze    build a folder that needs no Python
    python3 packaging/bootstrap.py ARGS...   run `insightlite ARGS...`

It makes `.venv` and installs into it. On Linux it installs the system libraries that Qt needs if it may
do so without a password, and otherwise prints the command.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")
TEXT_COMMANDS = (
    "summary",
    "lines",
    "details",
    "diagnose",
    "whatif",
    "runs",
    "history",
    "watch",
    "compare",
    "report",
    "export",
    "verify",
    "samples",
    "--help",
    "-h",
    "--version",
)


class Need(NamedTuple):
    apt: str
    dnf: str


# By the library's file name.
QT_NEEDS = {
    "libEGL.so.1": Need("libegl1", "libglvnd-egl"),
    "libGL.so.1": Need("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": Need("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": Need("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": Need("libfontconfig1", "fontconfig"),
    "libxkbcommon.so.0": Need("libxkbcommon0", "libxkbcommon"),
}
X11_NEEDS = {
    "libxcb-cursor.so.0": Need("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": Need("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": Need("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": Need("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": Need("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": Need("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": Need("libxcb-shape0", "libxcb"),
    "libxcb-xfixes.so.0": Need("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": Need("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": Need("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
FONT = Need("fonts-dejavu-core", "dejavu-sans-fonts dejavu-sans-mono-fonts")
VENV = Need("python3-venv", "python3-pip")


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_needs(libraries: dict[str, Need]) -> list[Need]:
    needs = [need for library, need in libraries.items() if not can_load(library)]
    if libraries and not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        needs.append(FONT)
    if not has_environment() and importlib.util.find_spec("ensurepip") is None:
        needs.append(VENV)
    return needs


def install_commands(needs: list[Need]) -> list[list[str]]:
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", *(need.apt for need in needs)]]
    for manager in ("dnf", "yum"):
        if shutil.which(manager):
            return [[manager, "install", "-y", *dict.fromkeys(" ".join(need.dnf for need in needs).split())]]
    return []


def root_prefix() -> list[str] | None:
    """What to put before a command to run it as root; None if that would take a password."""
    if os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def install_system_packages(needs: list[Need]) -> None:
    commands, prefix = install_commands(needs), root_prefix()
    if not commands:
        sys.exit("Install your system's equivalents of these, then try again: " + " ".join(n.apt for n in needs))
    if prefix is not None:
        print("Installing system packages:", " ".join(commands[-1][3:]), flush=True)
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        statuses = [subprocess.run([*prefix, *command], env=environment).returncode for command in commands]
        if statuses[-1] == 0:
            return
    line = " && ".join("sudo " + " ".join(command) for command in commands)
    sys.exit(f"Some system packages are missing. Run this, then try again:\n\n    {line}\n")


def has_environment() -> bool:
    return PYTHON.exists() and any(PYTHON.parent.glob("pip*"))


def install_project(with_tools: bool) -> None:
    """Skipped while the environment is as `pyproject.toml` asks, and the scanner's source is unchanged."""
    files = [ROOT / "pyproject.toml", *sorted(ROOT.glob("insightlite/readers/trace/native/*"))]
    wanted = hashlib.sha256(os.fsencode(ROOT) + b"".join(file.read_bytes() for file in files)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    is_current = stamp.exists() and stamp.read_text() in (f"{wanted} True", f"{wanted} {with_tools}")
    if has_environment() and is_current:
        return
    print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr, flush=True)
    steps = [] if has_environment() else [[sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]]
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    steps.append([*pip, "--editable", ".[dev]" if with_tools else "."])
    # As pip does for a package that it copies. Where Python may write no bytecode, each start would compile all of it.
    steps.append([str(PYTHON), "-m", "compileall", "-q", "insightlite"])
    for step in steps:
        if subprocess.run(step, cwd=ROOT).returncode:
            sys.exit("Set-up failed at: " + " ".join(step))
    stamp.write_text(f"{wanted} {with_tools}")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 10):  # noqa: UP036 (this script is what an older Python meets first)
        sys.exit("insightlite needs Python 3.10 or later.")
    command = arguments[0] if arguments else ""
    if sys.platform == "linux":
        libraries = {} if command in TEXT_COMMANDS else dict(QT_NEEDS)
        if command not in (*TEXT_COMMANDS, "test", "screenshot"):
            libraries.update(X11_NEEDS)
        if needs := missing_needs(libraries):
            install_system_packages(needs)
    install_project(with_tools=command in ("test", "setup", "freeze"))
    if command == "setup":
        return 0
    if command == "freeze":
        return subprocess.run([str(PYTHON), str(ROOT / "packaging" / "freeze.py"), *arguments[1:]]).returncode
    if command == "test":
        return subprocess.run([str(PYTHON), "-m", "pytest", *_IN_PARALLEL, *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([str(PYTHON.with_name("insightlite")), *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
