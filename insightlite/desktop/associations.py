"""The user's `mimeapps.list`, edited by line: configparser would drop their comments."""

from collections.abc import Iterator
from pathlib import Path

from insightlite.support.errors import file_error
from insightlite.support.files import save
from insightlite.support.i18n import _

_DEFAULTS = "[Default Applications]"


class Associations:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._before = path.read_text("utf-8").splitlines() if path.exists() else []
        except UnicodeError:
            raise self._unreadable() from None
        self._lines = list(self._before)
        if any(line.strip()[:1] not in "#[" and "=" not in line for line in self._lines):
            raise self._unreadable()

    def _unreadable(self) -> Exception:
        return file_error(self._path, _("it cannot be read, so nothing was changed"))

    def _entries(self) -> Iterator[tuple[int, str, str, str]]:
        """Index, section, type and programs of each."""
        section = ""
        for index, line in enumerate(map(str.strip, self._lines)):
            if line.startswith("["):
                section = line
            elif "=" in line and not line.startswith("#"):
                mime_type, _equals, programs = line.partition("=")
                yield index, section, mime_type.strip(), programs.strip()

    def _defaults(self) -> dict[str, tuple[int, str]]:
        return {kind: (index, programs) for index, section, kind, programs in self._entries() if section == _DEFAULTS}

    def default(self, mime_type: str) -> str:
        return self._defaults().get(mime_type, (0, ""))[1].rstrip(";")

    def set_default(self, mime_type: str, program: str) -> None:
        self.drop_default(mime_type)
        headings = [line.strip() for line in self._lines]
        if _DEFAULTS in headings:
            self._lines.insert(headings.index(_DEFAULTS) + 1, f"{mime_type}={program}")
        else:
            self._lines += [_DEFAULTS, f"{mime_type}={program}"]

    def drop_default(self, mime_type: str) -> None:
        if found := self._defaults().get(mime_type):
            del self._lines[found[0]]

    def forget(self, program: str) -> None:
        for index, _section, mime_type, programs in reversed(list(self._entries())):
            if program in (names := programs.split(";")):
                others = "".join(f"{name};" for name in names if name not in ("", program))
                self._lines[index : index + 1] = [f"{mime_type}={others}"] if others else []

    def save(self) -> None:
        if self._lines != self._before:
            lines = self._lines[:-1] if self._lines[-1:] == [_DEFAULTS] else self._lines
            self._path.parent.mkdir(parents=True, exist_ok=True)
            save(self._path, "".join(f"{line}\n" for line in lines).encode())
