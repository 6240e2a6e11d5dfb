#!/usr/bin/env python3
"""Builds `dist/insightlite-setup.exe` on Linux, through Wine, and installs, upgrades and removes it there.

python3 packaging/installer.py
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import wine

SETUP = wine.ROOT / "dist" / "insightlite-setup.exe"
_FROZEN = wine.DRIVE_C / "dist" / "insightlite"
_GNU_LICENCES = Path("/usr/share/common-licenses")


def removals(folder: Path) -> str:
    """NSIS lines that remove these files and no others. What is in a folder comes before it."""
    paths = sorted(folder.rglob("*"), reverse=True)
    names = (str(path.relative_to(folder)).replace("/", "\\").replace("$", "$$") for path in paths)
    verbs = ("RMDir" if path.is_dir() else "Delete" for path in paths)
    return "".join(f'{verb} "$INSTDIR\\{name}"\n' for verb, name in zip(verbs, names, strict=True))


def pack(folder: Path, setup: Path) -> None:
    (listing := wine.WORK / "removals.nsh").write_text(removals(folder), "utf-8")
    version = re.findall(r'__version__ = "(.*)"', (wine.SOURCE / "insightlite" / "__init__.py").read_text("utf-8"))[0]
    values = {"VERSION": version, "FOLDER": folder, "REMOVALS": listing, "OUTPUT": setup}
    options = ("-V2", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in values.items()))
    subprocess.run(["makensis", *options, wine.SOURCE / "packaging" / "windows" / "installer.nsi"], check=True)


def main() -> int:
    try:
        with wine.running_wine() as environment:
            python, draft = wine.PYTHON / "python.exe", wine.DRIVE_C / SETUP.name
            options = ("--dist", r"C:\dist", "--gnu-licences", wine.windows_path(_GNU_LICENCES))
            if status := wine.run(environment, python, "packaging/freeze.py", *options):
                return status
            shutil.copytree(wine.PYTHON / "licences", _FROZEN / "licences", dirs_exist_ok=True)
            pack(_FROZEN, draft)
            if status := wine.run(environment, python, "packaging/windows/check_installer.py", rf"C:\{draft.name}"):
                return status
    except wine.NoWine as cause:
        sys.exit(f"Wine cannot be set up: {cause}")
    SETUP.parent.mkdir(exist_ok=True)
    shutil.move(draft, SETUP)
    print(f"Built {SETUP}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
