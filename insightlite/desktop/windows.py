"""Explorer's context menu and a Start menu entry, for the current user."""

import contextlib
import importlib
import os
import subprocess
from pathlib import Path
from typing import Any

from insightlite.desktop.launcher import output_of
from insightlite.support.folders import resources_dir
from insightlite.support.i18n import _

_CLASSES = r"Software\Classes"
_ONLY_PROFILES = 'System.FileName:~<"visualize_data"'
# Each verb, and what stands for the clicked item. None of them changes what another file opens with.
# A drive's root ends in a backslash, which would escape the closing quote; hence the dot.
_VERBS = {
    r"Directory\shell\insightlite": r"%1\.",
    r"Drive\shell\insightlite": r"%1\.",
    r"Directory\Background\shell\insightlite": r"%V\.",
    r"SystemFileAssociations\.bin\shell\insightlite": "%1",
}
# The paths go through the environment, so that none is read as script.
_MAKE_SHORTCUT = (
    "$s = (New-Object -ComObject WScript.Shell).CreateShortcut($env:IL_LINK); $s.TargetPath = $env:IL_TARGET; "
    "$s.Arguments = [string]$env:IL_ARGUMENTS; $s.IconLocation = $env:IL_ICON; $s.Save()"
)


def _registry() -> Any:
    return importlib.import_module("winreg")


def _shortcut() -> Path:
    return Path(
        os.environ.get("APPDATA") or Path.home() / "AppData/Roaming",
        "Microsoft/Windows/Start Menu/Programs/insightlite.lnk",
    )


def install(command: list[str]) -> list[str]:
    registry, icon = _registry(), str(resources_dir() / "icons" / "insightlite.ico")
    for verb, item in _VERBS.items():
        values = {"": _("Open with insightlite"), "Icon": icon}
        if ".bin" in verb:
            values |= {"AppliesTo": _ONLY_PROFILES, "DefaultAppliesTo": _ONLY_PROFILES}
        line = " ".join([f'"{command[0]}"', *command[1:], f'"{item}"'])
        for path, entries in ((verb, values), (rf"{verb}\command", {"": line})):
            with registry.CreateKey(registry.HKEY_CURRENT_USER, rf"{_CLASSES}\{path}") as key:
                for name, value in entries.items():
                    registry.SetValueEx(key, name, 0, registry.REG_SZ, value)
    paths = {
        "IL_LINK": str(_shortcut()),
        "IL_TARGET": command[0],
        "IL_ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "IL_ICON": icon,
    }
    output = output_of("powershell", "-NoProfile", "-Command", _MAKE_SHORTCUT, environment={**os.environ, **paths})
    return [
        _("Folders and visualize_data.bin have Open with insightlite in their context menu."),
        _("insightlite is in your applications menu.")
        if output is not None and _shortcut().is_file()
        else _("The Start menu entry could not be made."),
    ]


def uninstall() -> list[str]:
    registry = _registry()
    for path in (path for verb in _VERBS for path in (rf"{verb}\command", verb)):
        with contextlib.suppress(FileNotFoundError):
            registry.DeleteKey(registry.HKEY_CURRENT_USER, rf"{_CLASSES}\{path}")
    _shortcut().unlink(missing_ok=True)
    return [_("insightlite is removed from the desktop. Your settings are kept.")]
