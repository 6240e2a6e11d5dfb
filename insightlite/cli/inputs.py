"""From arguments to a profile and a selection."""

import contextlib
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from insightlite.analysis.scope import Scope
from insightlite.analysis.whose_code.choices import LIBRARY, MINE, CodeChoices, matches
from insightlite.cli import terminal
from insightlite.cli.streams import tell
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import rounds
from insightlite.readers.discovery.catalog import load_table
from insightlite.readers.discovery.choice import choose_run
from insightlite.readers.discovery.passed_over import warnings_about
from insightlite.readers.discovery.search import MAX_FOLDERS, Found, find_runs
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.settings import SettingsFile

if TYPE_CHECKING:
    from insightlite.analysis.launches.groups import By
    from insightlite.analysis.profile_analysis import Analysis
    from insightlite.analysis.what_if.requests import Request

_KERNELS_NAMED = 8


def search(path: Path, lists_all: bool = False, kernel: str | None = None) -> Found:
    """`@NUMBER` and `@NAME` are runs of the history; of several kernels with one name, `kernel` chooses."""
    if str(path).startswith("@") and not path.exists():
        from insightlite.history.reopening import kept_run

        if run := kept_run(path, kernel):
            return Found(run.path, [run])
    with contextlib.closing(terminal.ProgressLine()) as progress:
        found = find_runs(path, on_progress=progress.update)
    for part in [[each] for each in found.unreadable] if lists_all else [found.unreadable]:
        for warning in warnings_about(part):
            terminal.warn(warning)
    if not found.is_complete:
        terminal.warn(_("only the first {count:,} folders were searched").format(count=MAX_FOLDERS))
    return found


def open_profile(arguments: Namespace, found: Found | None = None, kinds: Sequence[str] = ()) -> Profile:
    """Of several runs, one of `kinds` is preferred: the command has little to say of the others."""
    found = found or search(arguments.path)
    if arguments.run is not None:
        return warned_of(read(arguments, choose_run(found, arguments.run)))
    run = replace(found, runs=[run for run in found.runs if run.kind in kinds] or found.runs).newest
    if len(found.runs) > 1:
        message = _("{count} runs found; using the newest, {path}. To choose, use `insightlite runs` and --run.")
        tell(message.format(count=len(found.runs), path=run.shown()))
    return warned_of(read(arguments, run))


def warned_of(profile: Profile) -> Profile:
    for warning in profile.warnings:
        terminal.warn(warning)
    return profile


def read(arguments: Namespace, run: Run) -> Profile:
    with contextlib.closing(terminal.ProgressLine()) as progress:
        context = LoadContext(on_progress=progress.update, use_cache=not arguments.no_cache)
        if run.record is None:
            profile = rounds.load(run, context)
        else:
            from insightlite.history import reopening

            profile = reopening.load(run, context)
    _warn_of_idle_patterns(arguments, profile)
    return profile.with_clock(arguments.clock_mhz) if arguments.clock_mhz else profile


def no_such_kernel(path: Path, pattern: str, kernels: Sequence[str]) -> InputError:
    names = list(dict.fromkeys(kernels))
    shown = ", ".join([*names[:_KERNELS_NAMED], *(["..."] if len(names) > _KERNELS_NAMED else [])])
    return file_error(path, _("no kernel is named {name}. Kernels: {names}").format(name=pattern, names=shown))


def table_of_runs(arguments: Namespace, found: Found) -> Profile | None:
    return load_table(found.root, found.runs, LoadContext()) if len(found.runs) > 1 and not arguments.run else None


def analysis_of(arguments: Namespace, profile: Profile) -> "Analysis":
    from insightlite.analysis.profile_analysis import Analysis  # a summary starts sooner without it

    return Analysis(profile, code_choices(arguments))


def code_choices(arguments: Namespace) -> CodeChoices:
    return replace(CodeChoices.of(SettingsFile.of_user().read()), options=owners_by_pattern(arguments))


def owners_by_pattern(arguments: Namespace) -> dict[str, str]:
    return dict.fromkeys(arguments.library, LIBRARY) | dict.fromkeys(arguments.mine, MINE)


def _warn_of_idle_patterns(arguments: Namespace, profile: Profile) -> None:
    for pattern, owner in owners_by_pattern(arguments).items():
        if not any(matches(pattern, file) for file in profile.source_files()):
            text = _("--{option} {pattern} matches no file in the stacks of {run}")
            terminal.warn(text.format(option=owner, pattern=pattern, run=profile.run.name))


def scope_of(arguments: Namespace) -> Scope:
    return Scope(arguments.core, arguments.pipe, arguments.from_us, arguments.to_us)


def requests_of(arguments: Namespace) -> "list[Request]":
    from insightlite.analysis.what_if.requests import Kind, Request

    return [Request(Kind(name), target, factor) for name, target, factor in arguments.edits]


def grouping(by: str, profile: Profile) -> "By":
    from insightlite.analysis.launches.groups import By

    launches = profile.launches
    if by == "shape" and not (launches and launches.shapes):
        terminal.warn(_("It records no shapes, so its launches are grouped by name."))
    if by == "type" and not (launches and launches.types):
        terminal.warn(_("It records no types of operators, so its launches are grouped by name."))
    return By(by)


def block_of(arguments: Namespace, profile: Profile) -> int | None:
    if profile.board is None:
        raise file_error(profile.run.shown(), _("it has no hardware counters. Those come from `msprof op` on a board"))
    if arguments.block is not None and not 0 <= arguments.block < profile.board.blocks:
        message = _("there is no block {block}. Blocks: 0 to {last}")
        raise InputError(message.format(block=arguments.block, last=profile.board.blocks - 1))
    return cast(int | None, arguments.block)
