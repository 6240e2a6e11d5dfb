"""Installs, uses, upgrades and removes the given installer. It replaces the PATH and deletes data: only for Wine."""

import os
import shutil
import subprocess
import sys
import time
import winreg
from pathlib import Path

assert sys.platform == "win32"

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "insightlite")
DATA = Path(os.environ["LOCALAPPDATA"], "insightlite")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/insightlite.lnk")
VERB = r"Software\Classes\Directory\shell\insightlite\command"
LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\insightlite"
LONG_PATH = ";".join(rf"%USERPROFILE%\tools\{number}" for number in range(100))
# As on a user's machine, where nothing of this Python is in reach.
BARE = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "WINEPATH")} | {"PATH": ""}


def stored(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return None


def set_path(path: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, path)


def output(*arguments: str) -> str:
    return subprocess.check_output([FOLDER / "insightlite.exe", *arguments], env=BARE, encoding="utf-8")


def check_installed() -> None:
    assert stored("Environment", "Path") == f"{LONG_PATH};{FOLDER}"
    assert SHORTCUT.is_file() and stored(LISTED, "InstallLocation") == str(FOLDER)
    assert "compiled scanner" in output("--version")
    assert all((FOLDER / "licences" / name).is_file() for name in ("LICENSE", "LGPL-3", "numpy.txt", "regex.txt"))


def check_double_click(setup: str, sample: Path) -> None:
    """The window notes a profile as recent once it has opened it. Meanwhile, an upgrade is refused."""
    settings, due = DATA / "settings.json", time.monotonic() + 120
    with subprocess.Popen(str(stored(VERB)).replace("%1", str(sample)), env=BARE) as window:
        try:
            while not (settings.exists() and sample.name in settings.read_text("utf-8")):
                assert window.poll() is None and time.monotonic() < due, "the window did not open the sample"
                time.sleep(0.5)
            assert subprocess.run([setup, "/S"], env=BARE).returncode == 2
        finally:
            window.kill()


def main(setup: str) -> None:
    if "WINEPREFIX" not in os.environ:
        sys.exit(__doc__)
    for folder in (FOLDER, DATA):
        shutil.rmtree(folder, ignore_errors=True)
    set_path(LONG_PATH)
    subprocess.run(f'"{setup}" /S /D={FOLDER.parent}', env=BARE, check=True)  # it makes a folder of its own there
    check_installed()
    sample = Path(output("samples").strip(), "add-printf")
    assert "关键路径" in output("diagnose", str(sample), "--language", "zh_CN")
    check_double_click(setup, sample)

    settings, own = (DATA / "settings.json").read_bytes(), FOLDER / "_internal" / "notes.txt"
    own.write_text("the user's own")
    subprocess.run([setup, "/S"], env=BARE, check=True)
    check_installed()

    uninstaller = shutil.copy(FOLDER / "uninstall-insightlite.exe", Path(setup).parent)  # so that it can be waited for
    subprocess.run(f'"{uninstaller}" /S _?={FOLDER}', env=BARE, check=True)
    assert [path for path in FOLDER.rglob("*") if path != own.parent] == [own]
    assert (DATA / "settings.json").read_bytes() == settings and stored("Environment", "Path") == LONG_PATH
    assert not (SHORTCUT.exists() or stored(VERB) or stored(LISTED, "DisplayName"))
    set_path("")
    print("It installs, opens a profile, upgrades and uninstalls, and keeps what is the user's")


if __name__ == "__main__":
    main(sys.argv[1])
