"""Argument parsing and exit codes."""

import codecs
import importlib
import io
import os
import sys
from collections.abc import Sequence

from insightlite.cli.arguments import parse_arguments
from insightlite.cli.language import take_language
from insightlite.support.errors import EXIT_BAD_INPUT, InputError

EXIT_INTERRUPTED = 130

# Even GBK lacks the minus and the micro sign, and a figure must keep both.
_LOOK_ALIKES = {"−": "-", "–": "-", "µ": "u", "≈": "~", "≥": ">=", "→": "->", "←": "<-", "×": "x", "·": "|", "…": "..."}


def main(argv: Sequence[str] | None = None) -> int:
    # Nothing here multiplies matrices, and starting numpy's threads is a good part of a short command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    codecs.register_error("look-alike", _look_alikes)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="look-alike")
    arguments = parse_arguments(take_language(sys.argv[1:] if argv is None else argv))

    from insightlite.cli import terminal

    # Each command imports only what it needs.
    module, _dot, function = arguments.handler.partition(".")
    try:
        status: int = getattr(importlib.import_module(f"insightlite.cli.{module}"), function)(arguments)
        return status
    except InputError as error:
        terminal.tell(f"insightlite: {error}")
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_LOOK_ALIKES.get(each, "?") for each in error.object[error.start : error.end]), error.end


def window_main() -> int:
    """For a double-click. There is no terminal, so even a bad path is answered in the window."""
    return main(["open", "--from-desktop", *sys.argv[1:]])
