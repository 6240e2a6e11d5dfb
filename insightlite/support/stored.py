"""One versioned JSON file that belongs to the user."""

import contextlib
import json
import logging
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from insightlite.support.errors import cause_of
from insightlite.support.files import write_atomically
from insightlite.support.i18n import _

Content = TypeVar("Content", bound=msgspec.Struct)

_log = logging.getLogger(__name__)


class StoredFile(Generic[Content]):
    """Kept at `path`, or in memory only when there is none."""

    def __init__(self, path: Path | None, kind: type[Content], version: int) -> None:
        self._path, self._kind, self._version = path, kind, version
        self._unsaved: dict[str, Any] = {}  # kept, and written with the next change that can be
        self.on_problem: Callable[[str], None] = lambda message: None

    @property
    def is_kept(self) -> bool:
        return self._path is not None

    def read(self) -> Content:
        return msgspec.convert({**(self._stored() or {}), **self._unsaved}, self._kind)

    def update(self, **changes: Any) -> None:
        """Changes the given keys only, so those of another window or a later release survive."""
        self._unsaved.update(msgspec.to_builtins(changes))
        if self._path is None:
            return
        stored = self._stored()
        try:
            if stored is None:
                self.on_problem(self._set_aside(self._path))
            content = {"version": self._version, **(stored or {}), **self._unsaved}
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(content, indent=1).encode(), durable=True)
        except OSError as error:
            _log.warning("%s was not saved: %s", self._path, error)
            self.on_problem(_("{file} could not be saved: {cause}").format(file=self._path, cause=cause_of(error)))
        else:
            self._unsaved.clear()

    def set_aside_if_damaged(self) -> str | None:
        """Returns what to tell the user."""
        with contextlib.suppress(OSError):
            if self._path and self._stored() is None:
                return self._set_aside(self._path)
        return None

    @staticmethod
    def _set_aside(path: Path) -> str:
        kept = path.replace(path.with_name(f"{path.stem}.damaged-{secrets.token_hex(3)}.json"))
        return _("{file} was damaged, so a new one is begun. The old one is kept as {kept}").format(
            file=path.name, kept=kept
        )

    def _stored(self) -> dict[str, Any] | None:
        """What the file holds; None if it is damaged."""
        if self._path is None:
            return {}
        with contextlib.suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
            if not self._path.exists():
                return {}
            stored: dict[str, Any] = json.loads(self._path.read_bytes())
            msgspec.convert(stored, self._kind)
            return stored
        return None
