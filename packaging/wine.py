#!/usr/bin/env python3
"""Runs the project on a real Windows Python under Wine, on Debian or Ubuntu for x86-64.

    python3 packaging/wine.py setup             only set up; the status is 3 where that cannot be done
    python3 packaging/wine.py test [ARGS...]    the whole suite; the arguments go to pytest
    python3 packaging/wine.py platform          the tests that depend on the platform
    python3 packaging/wine.py python ARGS...    anything else

It needs Python 3.11 and micromamba. All that it makes is in ~/.cache/insightlite-wine, or INSIGHTLITE_WINE_DIR.
"""

import contextlib
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("INSIGHTLITE_WINE_DIR") or Path.home() / ".cache" / "insightlite-wine")
PYTHON, SITE, PREFIX, SOURCE, FONTS = (WORK / name for name in ("python", "site", "prefix", "source", "fonts"))
DRIVE_C = PREFIX / "drive_c"
EXIT_NO_WINE = 3

_COMPILER = "x86_64-w64-mingw32-gcc"
_PACKAGES = (
    *("wine", "wine64", "fonts-wine", "nsis", "gcc-mingw-w64-x86-64-win32"),
    *("xvfb", "fonts-dejavu-core", "fonts-noto-cjk"),
)
# Later releases of Qt need ICU and colour management, which Wine 8 lacks.
_QT = "PySide6-Essentials==6.9.3"
_TOOLS = ("babel", "hypothesis", "psutil", "pyinstaller", "pytest", "pytest-qt", "pytest-xdist")
_ONLY_ON_WINDOWS = ("colorama", "tzdata", "pefile", "pywin32-ctypes")  # Linux's pip leaves these out
_FONT_FILES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "NotoSansCJK-Regular.ttc")
_UI_SETTINGS = r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
_PLATFORM_TESTS = (
    *("tests/support", "tests/desktop", "tests/cli/test_commands.py", "tests/cli/test_language.py"),
    *("tests/cli/test_windows.py", "tests/readers/test_cache.py", "tests/readers/test_opening.py"),
    *("tests/gui/test_loading.py", "tests/gui/test_story.py", "tests/gui/test_nothing_lost.py"),
)


class NoWine(Exception):
    pass


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def quietly(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    """Into a file, since Wine's services would keep a pipe open for ever."""
    with (log := WORK / "step.log").open("wb") as file:
        status = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file).returncode
    if status:
        raise NoWine(f"{command[0]} failed:\n{log.read_text(errors='replace')[-2000:]}")


def install_packages() -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64" or not shutil.which("apt-get"):
        raise NoWine("this takes Debian or Ubuntu on x86-64")
    if not shutil.which("micromamba"):
        raise NoWine("micromamba, which fetches Python for Windows, is not on the PATH")
    if subprocess.run(["dpkg", "--status", *_PACKAGES], capture_output=True).returncode:
        if os.geteuid():
            raise NoWine("first run: sudo apt-get install --no-install-recommends " + " ".join(_PACKAGES))
        quietly("apt-get", "update")
        install = ("apt-get", "install", "-y", "--no-install-recommends", *_PACKAGES)
        quietly(*install, environment={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})


def install_python() -> None:
    shutil.rmtree(PYTHON, ignore_errors=True)
    quietly("micromamba", "create", "-y", "--platform", "win-64", "-p", PYTHON, "-c", "conda-forge", "python=3.11")
    for name in ("lib", "bin"):  # laid out for Linux, and Wine would take `lib` for `Lib`
        shutil.rmtree(PYTHON / name, ignore_errors=True)
    (notices := PYTHON / "licences").mkdir()
    for package in (json.loads(file.read_bytes()) for file in (PYTHON / "conda-meta").glob("*.json")):
        texts = [file for file in Path(package["extracted_package_dir"], "info/licenses").rglob("*") if file.is_file()]
        if texts and any(name.endswith(".dll") for name in package["files"]):
            (notices / f"{package['name']}.txt").write_bytes(b"\n\n".join(map(Path.read_bytes, texts)))


def install_wheels(wanted: list[str]) -> None:
    shutil.rmtree(SITE, ignore_errors=True)
    for_windows = ("--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:")
    quietly(sys.executable, "-m", "pip", "install", "--no-compile", *for_windows, "--target", SITE, *wanted)


def make_prefix(environment: dict[str, str]) -> None:
    shutil.rmtree(PREFIX, ignore_errors=True)
    quietly("wineboot", "--init", environment=environment)
    quietly("wine", "winecfg", "-v", "win10", environment=environment)
    system = DRIVE_C / "windows" / "system32"
    (system / "ucrtbase.dll").unlink()  # numpy calls functions that Wine's own lacks
    shutil.copy(PYTHON / "ucrtbase.dll", system)
    quietly(_COMPILER, "-shared", "-o", system / "ui_settings.dll", ROOT / "packaging/windows/ui_settings.c")
    where = ("/v", "DllPath", "/d", r"C:\windows\system32\ui_settings.dll", "/f")
    quietly("wine", "reg", "add", _UI_SETTINGS, *where, environment=environment)
    FONTS.mkdir(exist_ok=True)
    for font in (font for name in _FONT_FILES for font in Path("/usr/share/fonts").rglob(name)):
        shutil.copy(font, FONTS)


def copy_source() -> None:
    """A copy, so that nothing for Windows is left in the checkout."""
    shutil.rmtree(SOURCE, ignore_errors=True)
    shutil.copytree(ROOT, SOURCE, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.so", "dist"))
    (shared := WORK / "shared").unlink(missing_ok=True)
    shared.symlink_to(ROOT.parent / "shared")  # where the tests look for other people's profiles
    native, module = SOURCE / "insightlite/readers/trace/native", SOURCE / "insightlite/_scanner.pyd"
    python = ("-DMS_WIN64", f"-I{PYTHON / 'include'}", PYTHON / "python3.dll")
    quietly(_COMPILER, "-shared", "-O3", "-std=c11", "-s", "-o", module, *native.glob("*.c"), *python)


def environment_on(display: str) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(("QT_", "PYTHON", "XDG_"))},
        "DISPLAY": display,
        "HOME": str(WORK),
        "LC_ALL": "C.UTF-8",
        "PYTHONPATH": windows_path(SITE),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d",
        "WINEPATH": windows_path(PYTHON / "Library" / "bin"),
        "WINEPREFIX": str(PREFIX),
        "WINEQT_QPA_FONTDIR": windows_path(FONTS),  # Wine hands it on as QT_QPA_FONTDIR
    }


@contextlib.contextmanager
def running_wine() -> Iterator[dict[str, str]]:
    """Sets up what is missing, and yields the environment. Wine and its screen end afterwards."""
    WORK.mkdir(parents=True, exist_ok=True)
    install_packages()
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    wanted, stamp = [*needs, _QT, *_TOOLS, *_ONLY_ON_WINDOWS], WORK / "installed"
    screen = ("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp")
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        environment = environment_on(f":{server.stdout.readline().strip()}")
        try:
            if not stamp.exists() or stamp.read_text() != str(wanted):
                print(f"Setting Wine up in {WORK} ...", file=sys.stderr, flush=True)
                install_python()
                install_wheels(wanted)
                make_prefix(environment)
                stamp.write_text(str(wanted))
            copy_source()
            environment["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"
            subprocess.run(["wineserver", "--wait"], env=environment)
            quietly("wineserver", "--persistent", environment=environment)
            quietly("wineboot", environment=environment)
            yield environment
        finally:
            subprocess.run(["wineserver", "--kill"], env=environment)
            server.terminate()


def run(environment: dict[str, str], *command: str | Path) -> int:
    """Through a pipe: Python for Windows cannot start with its output in a file."""
    with subprocess.Popen(
        ["wine", *command],
        env=environment,
        cwd=SOURCE,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as process:
        while process.stdout and (piece := process.stdout.read(4096)):
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
    return process.returncode


def main(command: str = "", *arguments: str) -> int:
    pytest = ("-m", "pytest", "-p", "no:cacheprovider", "--basetemp=C:/t", "-n", "2", "--dist=worksteal")
    commands = {"setup": ("--version",), "test": pytest, "platform": (*pytest, *_PLATFORM_TESTS), "python": ()}
    if command not in commands:
        sys.exit(__doc__)
    try:
        with running_wine() as environment:
            return run(environment, PYTHON / "python.exe", *commands[command], *arguments)
    except NoWine as cause:
        print(f"Wine cannot be set up, so nothing was run on Python for Windows: {cause}", file=sys.stderr)
        return EXIT_NO_WINE


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
