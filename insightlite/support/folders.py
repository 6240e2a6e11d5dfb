"""Where the program keeps things."""

import os
from pathlib import Path

import platformdirs

_APP = "insightlite"
_CACHE_LIMIT_MB = 10_000


def resources_dir() -> Path:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; a checkout has it beside the package.
    return package / "resources" if (package / "resources").is_dir() else package.parent / "resources"


def cache_dir() -> Path:
    return _overridden("INSIGHTLITE_CACHE_DIR") or platformdirs.user_cache_path(_APP, appauthor=False)


def cache_limit_bytes() -> int:
    setting = os.environ.get("INSIGHTLITE_CACHE_LIMIT_MB", "")
    return (int(setting) if setting.isdecimal() else _CACHE_LIMIT_MB) * 10**6


def config_dir() -> Path:
    return _overridden("INSIGHTLITE_CONFIG_DIR") or platformdirs.user_config_path(_APP, appauthor=False)


def data_dir() -> Path:
    return _overridden("INSIGHTLITE_CONFIG_DIR") or platformdirs.user_data_path(_APP, appauthor=False)


def log_dir() -> Path:
    return _overridden("INSIGHTLITE_CONFIG_DIR") or platformdirs.user_log_path(_APP, appauthor=False)


def _overridden(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).absolute() if value else None
