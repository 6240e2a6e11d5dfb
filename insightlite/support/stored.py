"""One versioned JSON file that belongs to the user."""

import contextlib
import json
import logging
import secrets
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from insightlite.support.errors import cause_of
from insightlite.support.files import check_writable, write_atomically
from insightlite.support.i18n import _

Content = TypeVar("Content", bound=msgspec.Struct)
Keys = dict[str, Any]

_WAIT_FOR_OTHERS_S = 5
_log = logging.getLogger(__name__)


class _Damaged(Exception):
    pass


class StoredFile(Generic[Content]):
    """Kept at `path`, or in memory only when there is none. Any number of programs may change it at once."""

    def __init__(self, path: Path | None, kind: type[Content], version: int) -> None:
        self._path, self._kind, self._version = path, kind, version
        self._last_read: Keys = {}  # it stands in while the file cannot be read
        self._unsaved: list[Callable[[Content], Keys]] = []  # made again with the next change that can be saved
        self.on_problem: Callable[[str], None] = lambda message: None

    @property
    def is_kept(self) -> bool:
        return self._path is not None

    @property
    def is_saved(self) -> bool:
        return not self._unsaved

    def read(self) -> Content:
        if self._path:
            with contextlib.suppress(OSError, _Damaged):
                self._last_read = self._stored(self._path)
        return msgspec.convert(self._changed(self._last_read), self._kind)

    def update(self, **changes: Any) -> None:
        """Changes the given keys only, so those of another window or a later release survive."""
        self.change(lambda _content: changes)

    def change(self, edit: Callable[[Content], Keys]) -> None:
        """For keys whose new values depend on the old: nobody writes between `edit` reading them and their saving."""
        self._unsaved.append(edit)
        if self._path is None:
            self._last_read, self._unsaved = self._changed(self._last_read), []
            return
        try:
            with _locked(self._path):
                if remark := self._set_aside_if_damaged(self._path):
                    self.on_problem(remark)
                self._write(self._path, self._changed(self._stored(self._path)))
        except (OSError, _Damaged) as error:
            _log.warning("%s was not saved: %s", self._path, error)
            cause = cause_of(error) if isinstance(error, OSError) else _("another program is writing it")
            self.on_problem(self._not_saved(cause))
        else:
            self._unsaved.clear()

    def why_not_saved(self) -> str | None:
        """If that is known before any change."""
        try:
            if self._path:
                check_writable(self._path)
        except OSError as error:
            return self._not_saved(cause_of(error))
        return None

    def _not_saved(self, cause: str) -> str:
        return _("{file} could not be saved: {cause}").format(file=self._path, cause=cause)

    def set_aside_if_damaged(self) -> str | None:
        """Returns what to tell the user. A file that cannot be opened is not damaged."""
        with contextlib.suppress(OSError):
            if self._path and self._is_damaged(self._path):
                with _locked(self._path):
                    return self._set_aside_if_damaged(self._path)
        return None

    def _set_aside_if_damaged(self, path: Path) -> str | None:
        if not self._is_damaged(path):
            return None
        check_writable(path)
        kept = shutil.copy2(path, path.with_name(f"{path.stem}.damaged-{secrets.token_hex(3)}.json"))
        self._write(path, {})
        return _("{file} was damaged, so a new one is begun. The old one is kept as {kept}").format(
            file=path.name, kept=kept
        )

    def _is_damaged(self, path: Path) -> bool:
        try:
            self._stored(path)
        except _Damaged:
            return True
        return False

    def _changed(self, keys: Keys) -> Keys:
        for edit in self._unsaved:
            keys = {**keys, **msgspec.to_builtins(edit(msgspec.convert(keys, self._kind)))}
        return keys

    def _write(self, path: Path, keys: Keys) -> None:
        write_atomically(path, json.dumps({"version": self._version, **keys}, indent=1).encode(), durable=True)
        self._last_read = keys

    def _stored(self, path: Path) -> Keys:
        try:
            stored: Keys = json.loads(path.read_bytes())
            msgspec.convert(stored, self._kind)
        except FileNotFoundError:
            return {}
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise _Damaged from error
        return stored


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """One lock serves a folder. The system lets go of it when its holder dies."""
    import filelock  # a command that only reads starts sooner without it

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(path.with_name(".lock"), timeout=_WAIT_FOR_OTHERS_S).acquire(poll_interval=0.002):
            yield
    except filelock.Timeout as error:
        raise OSError(_("another program is writing it")) from error
