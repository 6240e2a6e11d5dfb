"""From arguments to a profile and a selection."""

import contextlib
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from insightlite.analysis.attribution import LibraryRule
from insightlite.cli import terminal
from insightlite.model.profile import Profile, Run
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import Timeline
from insightlite.readers.catalog import load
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


def open_profile(arguments: Namespace) -> Profile:
    run = _choose_run(search(arguments.path), arguments.run)
    with contextlib.closing(terminal.ProgressLine()) as progress:
        profile = load(run, LoadContext(on_progress=progress.update, use_cache=not arguments.no_cache))
    for warning in profile.warnings:
        terminal.warn(warning)
    return profile.with_clock(arguments.clock_mhz) if arguments.clock_mhz else profile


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


def selection_of(arguments: Namespace, timeline: Timeline) -> Selection:
    cores = _chosen(
        arguments.core,
        [group.name for group in timeline.groups],
        lambda name, wanted: name == wanted or name.startswith(wanted + "."),
        _("there is no core {name}. Cores: {choices}"),
    )
    pipes = _chosen(
        arguments.pipe,
        list(dict.fromkeys(lane.name for lane in timeline.lanes if timeline.groups[lane.group].name in cores)),
        lambda name, wanted: name.upper() == wanted.upper(),
        _("there is no pipe {name} here. Pipes: {choices}"),
    )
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
