"""Argument parsing and exit codes."""

import contextlib
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

from insightlite.cli import streams
from insightlite.cli.arguments import UsageError, parse_arguments
from insightlite.cli.language import take_language
from insightlite.cli.wildcards import expand_wildcards
from insightlite.support.errors import EXIT_BAD_INPUT, InputError, cause_of
from insightlite.support.i18n import _, sentences

EXIT_INTERRUPTED = 130
_EXIT_BY_SIGNAL = 128  # plus its number, as a shell has it


def main(argv: Sequence[str] | None = None) -> int:
    # Nothing here multiplies matrices, and starting numpy's threads is a good part of a short command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    streams.choose_encodings()
    try:
        with _unwinding_when_terminated():
            return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:  # Python's own status for these is 1, which a gate takes for "slower"
        streams.tell(f"insightlite: {_explanation(error)}")
        return EXIT_BAD_INPUT


@contextlib.contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """So that drafts and temporary folders are removed, as they are after Ctrl+C."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    ours = [number for number in numbers if is_main and signal.getsignal(number) is signal.SIG_DFL]  # not under nohup
    for number in ours:
        signal.signal(number, lambda received, _frame: sys.exit(_EXIT_BY_SIGNAL + received))
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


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
        expand_wildcards(arguments)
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


def window_main() -> int:
    """For a double-click. There is no terminal, so even a bad path is answered in the window."""
    return main(["open", "--from-desktop", *sys.argv[1:]])
