"""Argument parsing and exit codes."""

import codecs
import contextlib
import importlib
import io
import os
import sys
from collections.abc import Sequence

from insightlite.cli import streams
from insightlite.cli.arguments import UsageError, parse_arguments
from insightlite.cli.language import take_language
from insightlite.support.errors import EXIT_BAD_INPUT, InputError, cause_of
from insightlite.support.i18n import _, sentences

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
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:  # Python's own status for these is 1, which a gate takes for "slower"
        streams.tell(f"insightlite: {_explanation(error)}")
        return EXIT_BAD_INPUT


def _run(argv: Sequence[str]) -> int:
    try:
        with contextlib.redirect_stdout(io.StringIO()) as help_text:  # argparse hides a failure to write it
            arguments = parse_arguments(take_language(argv))
    except UsageError as error:
        if "--json" in argv or "--brief" in argv:
            _show_refusal(InputError(error.message, "usage"), "--brief" in argv)
        raise
    finally:
        if help_text.getvalue():
            with streams.standard_output() as output:
                output.write(help_text.getvalue())
    # Each command imports only what it needs.
    module, _dot, function = arguments.handler.partition(".")
    try:
        status: int = getattr(importlib.import_module(f"insightlite.cli.{module}"), function)(arguments)
    except InputError as error:
        if getattr(arguments, "json", False):
            _show_refusal(error, arguments.brief or arguments.handler.endswith(".watch"))
        raise
    return status


def _show_refusal(error: InputError, is_one_line: bool) -> None:
    from insightlite.cli import terminal
    from insightlite.output.documents.common import document, error_of

    with contextlib.suppress(InputError):  # standard output may be what failed
        terminal.show_json(document(None, error=error_of(error)), is_one_line)


def _explanation(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return _("there is not enough memory")
    if isinstance(error, OSError):
        return f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
    import traceback

    from insightlite.support.crash_log import log_crash, with_versions

    last_line = str(error).strip().rpartition("\n")[2]
    message = _("unexpected error ({error}).").format(error=f"{type(error).__name__}: {last_line}")
    log = log_crash(with_versions("".join(traceback.format_exception(error))))
    return sentences(message, _("The details are in {file}").format(file=log) if log else "")


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_LOOK_ALIKES.get(each, "?") for each in error.object[error.start : error.end]), error.end


def window_main() -> int:
    """For a double-click. There is no terminal, so even a bad path is answered in the window."""
    return main(["open", "--from-desktop", *sys.argv[1:]])
