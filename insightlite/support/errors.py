"""The exceptions that cross layers."""

import errno
from pathlib import Path

from insightlite.support import system
from insightlite.support.i18n import N_, _

# The system's own words for these are English in any locale.
_CAUSES = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Operation not permitted"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.EEXIST: N_("File exists"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
    errno.ELOOP: N_("Too many levels of symbolic links"),
    errno.ENAMETOOLONG: N_("File name too long"),
    errno.EIO: N_("Input/output error"),
}


EXIT_BAD_INPUT = 2
# Codes of InputError.
MISSING, UNREACHABLE, LOGIN_REFUSED = "missing", "unreachable", "login-refused"


class InputError(Exception):
    """Something the user gave cannot be used. The message is fit to show as it is."""

    def __init__(self, message: str, code: str = "bad-input") -> None:
        super().__init__(message)
        self.code = code  # for programs


def file_error(path: Path | str, cause: str | OSError) -> InputError:
    return InputError(f"{path}: {cause_of(cause) if isinstance(cause, OSError) else cause}")


def missing(path: Path | str) -> InputError:
    return InputError(f"{path}: {_('no such file or folder')}", MISSING)


def no_window(cause: str) -> InputError:
    text = _("{cause}. Without a window, use `insightlite diagnose`, `summary` or `report`.")
    return InputError(text.format(cause=cause))


def cause_of(error: OSError) -> str:
    return _(_CAUSES[error.errno]) if error.errno in _CAUSES else error.strerror or str(error)


def is_closed_pipe(error: OSError) -> bool:
    """Of a write. Windows calls it an invalid argument."""
    return isinstance(error, BrokenPipeError) or (system.IS_WINDOWS and error.errno == errno.EINVAL)


class Cancelled(Exception):
    """Raised inside background work that nobody wants any longer."""


def never_cancel() -> None:
    """The checkpoint of work that always runs to its end."""
