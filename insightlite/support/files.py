"""Writing files so that a failure leaves no half file and harms no existing one."""

import contextlib
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from insightlite.support.errors import file_error
from insightlite.support.i18n import _


def write_atomically(path: Path, content: bytes | Iterable[bytes], durable: bool = False) -> None:
    """A durable file is on the disk before it takes the old one's place, so that a power cut leaves one of the two."""
    draft = path.with_name(f".insightlite-{secrets.token_hex(6)}.part")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def save(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A link is written through, and a device or pipe is not replaced. Output goes through `save_output`."""
    try:
        if path.is_dir():
            raise file_error(path, _("it is a folder"))
        if path.exists() and not path.is_file():
            with contextlib.suppress(BrokenPipeError), path.open("wb") as file:  # its reader may leave early
                file.writelines([content] if isinstance(content, bytes) else content)
        else:
            write_atomically(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise file_error(path, error) from error
