"""The exceptions that cross layers."""

from pathlib import Path


class InputError(Exception):
    """Something the user gave cannot be used. The message is fit to show as it is."""


def file_error(path: Path | str, cause: str | OSError) -> InputError:
    if isinstance(cause, OSError):
        cause = cause.strerror or str(cause)
    return InputError(f"{path}: {cause}")


class Cancelled(Exception):
    """Raised inside background work that nobody wants any longer."""


def never_cancel() -> None:
    """The checkpoint of work that always runs to its end."""
