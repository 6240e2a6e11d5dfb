"""Writing files so that a failure leaves no half file and harms no existing one."""

import contextlib
import errno
import os
import secrets
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from insightlite.support import system
from insightlite.support.errors import file_error, is_closed_pipe
from insightlite.support.i18n import _

_TRIES_TO_REPLACE, _PAUSE_S = 5, 0.02


def write_atomically(path: Path, content: bytes | Iterable[bytes], durable: bool = False) -> None:
    """A link is written through, and a file keeps its permissions.

    A durable file is on the disk before it takes the old one's place, so that a power cut leaves one of the two.
    """
    path = Path(os.path.realpath(path))
    check_writable(path)
    draft = path.with_name(f".insightlite-{secrets.token_hex(6)}.part")
    try:
        # Content can take minutes to make. Until it is whole it has no name, so even a killed program leaves nothing.
        with tempfile.SpooledTemporaryFile(2**20, prefix=".insightlite-", dir=str(path.parent)) as whole:
            for piece in [content] if isinstance(content, bytes) else content:
                whole.write(piece)
            whole.seek(0)
            with draft.open("xb") as file:
                _copy_permissions(path, draft)
                shutil.copyfileobj(whole, file, 2**20)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        _replace(path, draft)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def check_writable(path: Path) -> None:
    """Replacing a file asks only for its folder's permission, and root would be allowed anything."""
    if path.exists() and not (path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP) and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def _copy_permissions(path: Path, draft: Path) -> None:
    with contextlib.suppress(OSError):  # there is no such file yet, or its file system has no permissions
        shutil.copymode(path, draft)
        if sys.platform != "win32":
            os.chown(draft, -1, path.stat().st_gid)
            os.chown(draft, path.stat().st_uid, -1)


def _replace(path: Path, draft: Path) -> None:
    """Windows replaces no file that a program has open. If that lasts, the file is written where it is."""
    for _try in range(_TRIES_TO_REPLACE):
        try:
            draft.replace(path)
            return
        except PermissionError:
            if not system.IS_WINDOWS:
                raise
            time.sleep(_PAUSE_S)
    with draft.open("rb") as source, path.open("r+b") as file:
        shutil.copyfileobj(source, file)
        file.truncate()


def save(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A device or pipe is not replaced. Output goes through `save_output`."""
    is_stream = False
    try:
        if path.is_dir():
            raise file_error(path, _("it is a folder"))
        if is_stream := path.exists() and not path.is_file():
            with path.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
        else:
            write_atomically(path, content)
    except OSError as error:
        if not (is_stream and is_closed_pipe(error)):  # its reader may leave early
            raise file_error(path, error) from error
