"""The user's settings: one versioned JSON file, read by the window and the terminal alike."""

from pathlib import Path

import msgspec

from insightlite.support.folders import config_dir
from insightlite.support.stored import StoredFile

FORMAT_VERSION = 1


class Settings(msgspec.Struct, frozen=True):
    theme: str = "system"
    language: str = "system"
    axis_unit: str = "us"
    shows_path: bool = True
    follows: bool = False
    shows_history: bool = False
    recent: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    library_patterns: tuple[str, ...] | None = None  # files that are libraries besides those that are known
    code_owners: dict[str, str] = {}  # "mine" or "library", by file, or by folder with its last slash
    path_maps: dict[str, str] = {}  # a recorded folder, and where it is on this machine
    editor: str = ""  # a command with {file} and {line}
    window_geometry: str = ""  # base64, as Qt saves it
    dock_layouts: dict[str, str] = {}  # by the set of main panes


class SettingsFile(StoredFile[Settings]):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path, Settings, FORMAT_VERSION)

    @classmethod
    def of_user(cls) -> "SettingsFile":
        return cls(config_dir() / "settings.json")
