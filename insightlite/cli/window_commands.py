"""The commands that need Qt. They import it late, so that the others work on a machine without it."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from insightlite.analysis.scope import selection_of
from insightlite.cli import inputs, terminal
from insightlite.cli.compared_runs import baseline_run
from insightlite.output.documents.common import document
from insightlite.readers.discovery.passed_over import warnings_about
from insightlite.readers.discovery.search import find_runs
from insightlite.readers.samples import DEMO, unpack_samples
from insightlite.support.addresses import address_of
from insightlite.support.errors import Cancelled, InputError, file_error, no_window
from insightlite.support.i18n import _

_QUICK_LOOK_S = 0.2


def open_window(arguments: Namespace) -> int:
    if arguments.baseline and not arguments.paths:
        raise InputError(_("--baseline needs a run to compare with it"))
    for path in () if arguments.from_desktop else filter(None, [arguments.baseline, *arguments.paths]):
        _refuse_if_plainly_bad(path)
    return _run_window(arguments, arguments.paths, arguments.baseline)


def demo(arguments: Namespace) -> int:
    samples = unpack_samples()
    return _run_window(arguments, [samples / DEMO, samples])


def screenshot(arguments: Namespace) -> int:
    output: Path = arguments.output
    if output.suffix.lower() != ".png" and (output.suffix.lower(), arguments.view) != (".svg", "timeline"):
        raise file_error(output, _("the name must end in .png, or in .svg with --view timeline"))
    if arguments.view == "history":
        return _picture_history(arguments)
    found = inputs.search(arguments.path)
    table = inputs.table_of_runs(arguments, found) if arguments.view == "launches" else None
    profile = table or inputs.open_profile(arguments, found)
    selection = selection_of(profile, inputs.scope_of(arguments))
    baseline = inputs.read(arguments, baseline_run(arguments.baseline)) if arguments.baseline else None
    wants_counters = arguments.page or arguments.block is not None
    block = inputs.block_of(arguments, profile) if wants_counters or arguments.view == "details" else None
    with _loading_qt():
        from insightlite.gui.headless import Shot, take_screenshot
    shot = Shot(output, arguments.view, arguments.size, arguments.scale, arguments.theme, arguments.page, block)
    shot = shot._replace(requests=inputs.requests_of(arguments))
    if shot.requests and (baseline or output.suffix.lower() == ".svg"):
        raise InputError(_("a prediction can be drawn only of one run, as a .png"))
    frame = take_screenshot(profile, selection, inputs.analysis_of(arguments, profile).choices, shot, baseline)
    if arguments.json:
        file, line = frame or (None, None)
        terminal.show_json(document(profile.warnings, file=file, line=line))
    else:
        terminal.show([_("Saved {file}").format(file=output)])
    return 0


def _picture_history(arguments: Namespace) -> int:
    from insightlite.cli.history_commands import caught_up, keeper_of
    from insightlite.history.lookout import Known

    survey, records, unreadable = caught_up(arguments, keeper_of(arguments))
    with _loading_qt():
        from insightlite.gui.headless import Shot, picture_history
    shot = Shot(arguments.output, arguments.view, arguments.size, arguments.scale, arguments.theme)
    picture_history(arguments.path, Known.of(survey, records), shot)
    if arguments.json:
        terminal.show_json(document(warnings_about(unreadable), file=None, line=None))
    else:
        terminal.show([_("Saved {file}").format(file=arguments.output)])
    return 0


def _refuse_if_plainly_bad(path: Path) -> None:
    """A typing error is answered in the terminal. A long search is left to the window, which can cancel it."""
    deadline = time.monotonic() + _QUICK_LOOK_S

    def give_up_when_slow() -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    with contextlib.suppress(Cancelled):
        if not address_of(path):
            find_runs(path, give_up_when_slow)


def _run_window(arguments: Namespace, paths: list[Path], baseline: Path | None = None) -> int:
    display_variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, display_variables)):
        raise no_window(_("there is no display; connect with `ssh -X`, or copy the profile to your own machine"))
    with _loading_qt():
        from insightlite.gui.application import run
    return run(paths, not arguments.no_cache, arguments.clock_mhz, baseline, inputs.owners_by_pattern(arguments))


@contextlib.contextmanager
def _loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        cause = _(
            "Qt could not be loaded ({cause}); on Debian or Ubuntu, run `sudo apt install libegl1 libgl1 libglib2.0-0 "
            "libdbus-1-3 libfontconfig1 libxkbcommon0`"
        )
        if sys.platform != "linux":
            cause = _("Qt could not be loaded ({cause}); install insightlite again")
        raise no_window(cause.format(cause=error)) from error
