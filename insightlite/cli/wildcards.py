"""`*` and `?` in paths, which the shells of Windows leave to the program."""

import glob
from argparse import Namespace
from pathlib import Path

from insightlite.support import system
from insightlite.support.addresses import address_of
from insightlite.support.errors import file_error, missing
from insightlite.support.i18n import _

_SINGLE_INPUTS = ("path", "baseline", "expected", "actual", "list")


def expand_wildcards(arguments: Namespace) -> None:
    """Only in what is read. Patterns of kernels and of source files are no paths."""
    if not system.IS_WINDOWS:
        return
    if hasattr(arguments, "paths"):
        arguments.paths = [match for path in arguments.paths for match in _matches(path)]
    for name in _SINGLE_INPUTS:
        if path := getattr(arguments, name, None):
            first, *others = _matches(path)
            if others:
                raise file_error(path, _("it matches {count} paths, and one is needed").format(count=1 + len(others)))
            setattr(arguments, name, first)


def _matches(path: Path) -> list[Path]:
    if address_of(path) or not {"*", "?"} & set(str(path).removeprefix(path.anchor)):
        return [path]
    if not (found := glob.glob(str(path).replace("[", "[[]"))):  # noqa: PTH207 (brackets are letters on Windows)
        raise missing(path)
    return sorted(map(Path, found))
