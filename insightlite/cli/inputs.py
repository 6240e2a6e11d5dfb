"""From arguments to a profile and a selection."""

import contextlib
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from insightlite.analysis.attribution import LibraryRule
from insightlite.cli import terminal
from insightlite.model.board import SubBlocks
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import Timeline
from insightlite.readers.catalog import load, load_table
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import MAX_FOLDERS, Found, find_runs
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.settings import SettingsFile

_CHOICES_SHOWN = 12


def search(path: Path) -> Found:
    found = find_runs(path)
    if not found.is_complete:
        terminal.warn(_("only the first {count:,} folders were searched").format(count=MAX_FOLDERS))
    return found


def open_profile(arguments: Namespace, found: Found | None = None) -> Profile:
    run = _choose_run(found or search(arguments.path), arguments.run)
    with contextlib.closing(terminal.ProgressLine()) as progress:
        profile = load(run, LoadContext(on_progress=progress.update, use_cache=not arguments.no_cache))
    for warning in profile.warnings:
        terminal.warn(warning)
    return profile.with_clock(arguments.clock_mhz) if arguments.clock_mhz else profile


def table_of_runs(arguments: Namespace, found: Found) -> Profile | None:
    return load_table(found.root, found.runs, LoadContext()) if len(found.runs) > 1 and not arguments.run else None


def library_rule() -> LibraryRule:
    return LibraryRule(SettingsFile.of_user().read().library_patterns)


def _choose_run(found: Found, wanted: Path | None) -> Run:
    if wanted is None:
        if len(found.runs) > 1:
            message = _("{count} runs found; using the newest, {path}. To choose, use `insightlite runs` and --run.")
            terminal.tell(message.format(count=len(found.runs), path=found.newest.path))
        return found.newest
    for folder in (wanted.resolve(), (found.root / wanted).resolve()):
        inside = [run for run in found.runs if run.path.resolve().is_relative_to(folder)]
        if chosen := [run for run in inside if len(inside) == 1 or run.path.resolve() == folder]:
            return chosen[0]
    raise file_error(wanted, _("not one of the runs that `insightlite runs` lists for {path}").format(path=found.root))


def has_range(arguments: Namespace) -> bool:
    return arguments.from_us is not None or arguments.to_us is not None


def has_selection(arguments: Namespace) -> bool:
    return bool(arguments.core or arguments.pipe or has_range(arguments))


def block_of(arguments: Namespace, profile: Profile) -> int | None:
    if profile.board is None:
        raise file_error(profile.run.path, _("it has no hardware counters. Those come from `msprof op` on a board"))
    if arguments.block is not None and not 0 <= arguments.block < profile.board.blocks:
        message = _("there is no block {block}. Blocks: 0 to {last}")
        raise InputError(message.format(block=arguments.block, last=profile.board.blocks - 1))
    return cast(int | None, arguments.block)


def sub_blocks_of(arguments: Namespace, sub_blocks: SubBlocks) -> SubBlocks:
    names = [sub_blocks.name(index) for index in range(len(sub_blocks))]
    cores, pipes = _cores(arguments, names), _pipes(arguments, list(sub_blocks.pipes))
    return sub_blocks.narrowed(np.array([name in cores for name in names], np.bool_), pipes)


def _cores(arguments: Namespace, names: list[str]) -> set[str]:
    complaint = _("there is no core {name}. Cores: {choices}")
    return _chosen(arguments.core, names, lambda name, one: name == one or name.startswith(one + "."), complaint)


def _pipes(arguments: Namespace, names: list[str]) -> set[str]:
    complaint = _("there is no pipe {name} here. Pipes: {choices}")
    return _chosen(arguments.pipe, names, lambda name, one: name.upper() == one.upper(), complaint)


def selection_of(arguments: Namespace, profile: Profile) -> Selection:
    timeline = profile.timeline
    if timeline is None:
        if has_selection(arguments):
            raise file_error(profile.run.path, _("it has no timeline to select from"))
        return EVERYTHING
    cores = _cores(arguments, [group.name for group in timeline.groups])
    names = (lane.name for lane in timeline.lanes if timeline.groups[lane.group].name in cores)
    pipes = _pipes(arguments, list(dict.fromkeys(names)))
    lanes = frozenset(
        index
        for index, lane in enumerate(timeline.lanes)
        if lane.name in pipes and timeline.groups[lane.group].name in cores
    )
    return Selection(lanes if arguments.core or arguments.pipe else None, *_time_range(arguments, timeline))


def _chosen(wanted: Sequence[str], names: list[str], matches: Callable[[str, str], bool], complaint: str) -> set[str]:
    for one in wanted:
        if not any(matches(name, one) for name in names):
            choices = [*names[:_CHOICES_SHOWN], *(["..."] if len(names) > _CHOICES_SHOWN else [])]
            raise InputError(complaint.format(name=one, choices=", ".join(choices)))
    return {name for name in names if not wanted or any(matches(name, one) for one in wanted)}


def _time_range(arguments: Namespace, timeline: Timeline) -> tuple[int, int]:
    low, high = EVERYTHING.from_ps, EVERYTHING.to_ps
    from_ps = low if arguments.from_us is None else max(low, timeline.time_ps(arguments.from_us))
    to_ps = high if arguments.to_us is None else min(high, timeline.time_ps(arguments.to_us))
    first, last = timeline.span_ps
    if None not in (arguments.from_us, arguments.to_us) and arguments.from_us >= arguments.to_us:
        raise InputError(_("--from-us must be less than --to-us"))
    if from_ps > last or to_ps < first:
        message = _("the time range is outside the run, which lasts from {start:.4f} to {end:.4f} µs")
        raise InputError(message.format(start=timeline.file_time_us(first), end=timeline.file_time_us(last)))
    return from_ps, to_ps
