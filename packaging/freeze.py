#!/usr/bin/env python3
"""Builds `dist/insightlite/`: a folder that runs with no Python installed, on the system that it was built on.

python3 packaging/bootstrap.py freeze [--dist FOLDER] [--gnu-licences FOLDER]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GNU_LICENCES = ("LGPL-3", "GPL-3")  # the first builds on the second
_SAMPLES_LINE = 28  # the printf
QT_NOTICE = """\
This program uses Qt {version} and Qt for Python (PySide6, Shiboken6), copyright The Qt Company Ltd. and others,
under the GNU Lesser General Public License, version 3. See LGPL-3 and GPL-3 in this folder.

They are unmodified, and are linked dynamically: you may replace the libraries in _internal/PySide6 and
_internal/shiboken6 with your own builds. Their source, with the notices of the third-party code in them, is at
https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/

The other files here are the licences of the bundled packages and system libraries. insightlite's own is LICENSE.
"""


def copy_licences(folder: Path, gnu_licences: Path, modules: set[str]) -> None:
    """`modules` are the top-level ones that were bundled."""
    notices = folder / "licences"
    notices.mkdir()
    for file in (ROOT / "LICENSE", *(gnu_licences / name for name in GNU_LICENCES)):
        shutil.copy(file, notices)
    (notices / "NOTICE.txt").write_text(QT_NOTICE.format(version=metadata.version("PySide6-Essentials")), "utf-8")
    python = (Path(base, "LICENSE.txt") for base in (sysconfig.get_path("stdlib"), sys.base_prefix))
    files = {"python": [file for file in python if file.exists()][:1], **system_licences(folder)}
    for package in metadata.distributions():
        if modules.isdisjoint(file.parts[0].partition(".")[0] for file in package.files or ()):
            continue
        own = (
            file for file in package.files or () if re.search(r"dist-info/.*(LICEN|COPYING|NOTICE)", str(file), re.I)
        )
        files[package.name] = [Path(str(file.locate())) for file in own]
    for name, found in files.items():
        if found:
            (notices / f"{name}.txt").write_bytes(b"\n\n".join(file.read_bytes() for file in found))


def system_licences(folder: Path) -> dict[str, list[Path]]:
    """Of the libraries that PyInstaller took from the system, where its package manager can tell."""
    libraries = [f"*/{file.name}" for file in (folder / "_internal").glob("lib*.so*") if not file.is_symlink()]
    if not (libraries and shutil.which("dpkg")):
        return {}
    owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True).stdout.splitlines()
    copyrights = {
        name: Path("/usr/share/doc", name, "copyright") for name in {line.partition(":")[0] for line in owners}
    }
    return {name: [file] for name, file in copyrights.items() if file.exists()}


def fault_of(program: Path) -> str | None:
    """Starts it as on a user's machine, with nothing of this one's Python in reach, and has it draw the sample."""
    with tempfile.TemporaryDirectory() as scratch:
        own = ("PATH", "WINEPATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
        environment = {name: value for name, value in os.environ.items() if name not in own}
        environment |= {"INSIGHTLITE_CACHE_DIR": scratch, "INSIGHTLITE_CONFIG_DIR": scratch, "PATH": scratch}

        def output(*arguments: str | Path) -> bytes:
            command = [program, *arguments]
            return subprocess.check_output(command, env=environment, cwd=scratch, stdin=subprocess.DEVNULL, timeout=300)

        try:
            if any(ROOT.glob("insightlite/_scanner.*")) and b"compiled" not in output("--version", "--language", "en"):
                return "it lacks the compiled scanner"
            output("samples")
            sample, picture = next(Path(scratch).rglob("add-printf")), Path(scratch, "window.png")
            shown = json.loads(output("screenshot", sample, "--pipe", "SCALAR", "-o", picture, "--json"))
            is_drawn = shown["line"] == _SAMPLES_LINE and picture.read_bytes().startswith(b"\x89PNG")
        except (OSError, subprocess.SubprocessError, ValueError, StopIteration) as error:
            return f"it does not start: {error}"
    return None if is_drawn else "it does not draw the sample"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist")
    parser.add_argument("--gnu-licences", type=Path, default=Path("/usr/share/common-licenses"))
    arguments = parser.parse_args()
    if not all((arguments.gnu_licences / name).is_file() for name in GNU_LICENCES):
        sys.exit(
            "Qt's licence must ship with it. "
            "Save the texts from gnu.org as LGPL-3 and GPL-3, and name their folder with --gnu-licences."
        )
    with tempfile.TemporaryDirectory() as work:
        options = ["--noconfirm", "--log-level", "ERROR", "--workpath", work, "--distpath", str(arguments.dist)]
        if status := subprocess.run(
            [sys.executable, "-m", "PyInstaller", *options, str(ROOT / "packaging" / "insightlite.spec")]
        ).returncode:
            return status
        modules = {"PyInstaller", *Path(work, "insightlite", "modules.txt").read_text("utf-8").split()}
    folder = arguments.dist.absolute() / "insightlite"
    copy_licences(folder, arguments.gnu_licences, modules)
    if fault := fault_of(folder / "insightlite"):
        sys.exit(f"{folder} is of no use: {fault}")
    print(f"Built {folder}, and it draws the sample")
    return 0


if __name__ == "__main__":
    sys.exit(main())
