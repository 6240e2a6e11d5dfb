"""Names from another system, as this one can store them."""

import re
from collections import Counter
from pathlib import Path

from insightlite.support import system

_UNFIT_ON_WINDOWS = re.compile(r'[\x00-\x1f<>:"|?*\\]|[. ]\Z')
_NUMBER = re.compile(r"~\d+(?=\.|\Z)")
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE | re.DOTALL)


def fit_name(name: str) -> str:
    if not system.IS_WINDOWS:
        return name.replace("\0", "_")
    return _UNFIT_ON_WINDOWS.sub("_", f"_{name}" if _DEVICE.fullmatch(name) else name)


def is_fit(name: str) -> bool:
    return name not in ("", ".", "..") and fit_name(name) == name


class LocalNames:
    """Names that differ there differ here too: after `Add`, `add` becomes `add~2` where letter case is ignored."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], str] = {}
        self._uses: Counter[tuple[str, ...]] = Counter()

    def of(self, parts: list[str]) -> list[str]:
        return [self._last_of(tuple(parts[: depth + 1])) for depth in range(len(parts))]

    def _last_of(self, path: tuple[str, ...]) -> str:
        if path not in self._given:
            name = fit_name(path[-1])
            while uses := self._use(path[:-1], name):
                stem, dot, suffix = name.partition(".")
                name = f"{stem}~{uses + 1}{dot}{suffix}"
            self._given[path] = name
        return self._given[path]

    def _use(self, parent: tuple[str, ...], name: str) -> int:
        """Returns how often it was used before."""
        key = (*parent, name.casefold() if system.IGNORES_CASE else name)
        self._uses[key] += 1
        return self._uses[key] - 1


def is_inside(unpacked: Path, wanted: Path) -> bool:
    """Whether a path of ours lies in one that is spelt as in the archive, in its letter case too."""
    return len(wanted.parts) <= len(unpacked.parts) and all(
        own == name or fit_name(name) in (own, _NUMBER.sub("", own, count=1))
        for own, name in zip(unpacked.parts, wanted.parts, strict=False)
    )
