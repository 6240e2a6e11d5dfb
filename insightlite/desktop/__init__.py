"""Registering the program with the user's desktop, never as the default for folders or for all `.bin` files."""

import sys
from collections.abc import Callable

from insightlite.desktop import linux, macos, windows
from insightlite.desktop.launcher import launcher_command
from insightlite.support.errors import file_error


def install() -> list[str]:
    """Returns what the user should know."""
    return _reported(
        lambda: {"win32": windows.install, "darwin": macos.install}.get(sys.platform, linux.install)(launcher_command())
    )


def uninstall() -> list[str]:
    return _reported({"win32": windows.uninstall, "darwin": macos.uninstall}.get(sys.platform, linux.uninstall))


def _reported(change: Callable[[], list[str]]) -> list[str]:
    try:
        return change()
    except OSError as error:
        raise file_error(error.filename or "desktop", error) from error
