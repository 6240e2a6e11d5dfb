"""The user's settings: one versioned JSON file, read by the window and the terminal alike."""

import contextlib
import json
import logging
import secrets
from pathlib import Path
from typing import Any

import msgspec

from insightlite.support.files import write_atomically
from insightlite.support.folders import config_dir

FORMAT_VERSION = 1

_log = logging.getLogger(__name__)


class Settings(msgspec.Struct, frozen=True):
    theme: str = "system"
    axis_unit: str = "us"
    shows_path: bool = True
    recent: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    library_patterns: tuple[str, ...] | None = None  # None follows the built-in list
    window_geometry: str = ""  # base64, as Qt saves it
    dock_layouts: dict[str, str] = {}  # by the set of main panes


class SettingsFile:
    """Settings kept at `path`, or in memory only when there is none."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._unsaved: dict[str, Any] = {}

    @classmethod
    def of_user(cls) -> "SettingsFile":
        return cls(config_dir() / "settings.json")

    def read(self) -> Settings:
        return msgspec.convert({**(self._stored() or {}), **self._unsaved}, Settings)

    def update(self, **changes: Any) -> None:
        """Changes the given keys only, so those of another window or a later release survive."""
        self._unsaved.update(changes)
        if self._path is None:
            return
        stored = self._stored()
        try:
            if stored is None:
                self._path.replace(self._path.with_name(f"settings.damaged-{secrets.token_hex(3)}.json"))
            content = {"version": FORMAT_VERSION, **(stored or {}), **self._unsaved}
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(content, indent=1).encode())
        except OSError as error:
            _log.warning("Settings were not saved: %s", error)
        else:
            self._unsaved.clear()

    def _stored(self) -> dict[str, Any] | None:
        """What the file holds; None if it is damaged."""
        if self._path is None:
            return {}
        with contextlib.suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
            if not self._path.exists():
                return {}
            stored: dict[str, Any] = json.loads(self._path.read_bytes())
            msgspec.convert(stored, Settings)
            return stored
        return None
