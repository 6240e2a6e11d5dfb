"""Putting a folder on the user's PATH, and taking it off. NSIS would cut a PATH of over 1,024 characters short."""

import sys


def changed(path: str, folder: str, is_wanted: bool) -> str:
    """Every other entry stays as it is written."""
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.strip('"').rstrip("\\").casefold() != folder.casefold()]
    if not is_wanted:
        return ";".join(others)
    return path if others != entries else ";".join([*entries, folder])


def set_on_path(folder: str, is_wanted: bool) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            try:
                path, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                path, kind = "", winreg.REG_EXPAND_SZ
            winreg.SetValueEx(key, "Path", 0, kind, changed(path, folder, is_wanted))
