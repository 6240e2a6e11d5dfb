"""Loading a run of the history: from its own files while they are there, and else from what was kept."""

import contextlib
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec
import xxhash

from insightlite.analysis.compare.medians import timings_of_kept
from insightlite.history.records import Record, series_of
from insightlite.history.store import HistoryStore
from insightlite.model.code import Code
from insightlite.model.kept import KeptFigures
from insightlite.model.launches import Labels, Launch, Launches
from insightlite.model.profile import Clock, ClockSource, Profile
from insightlite.model.run import Archive, Run
from insightlite.model.warnings import WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import catalog, rounds
from insightlite.readers.discovery.search import find_runs
from insightlite.readers.discovery.survey import survey_of
from insightlite.readers.files.archives import unpack_archive
from insightlite.readers.remote.listing import full_name
from insightlite.support import disk_cache
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.patterns import is_named


def load(run: Run, context: LoadContext) -> Profile:
    """Any run. One that comes back with a `record` was read from the history."""
    if run.record is None:
        return rounds.load(run, context)
    store = HistoryStore.of_user()
    if (record := store.numbered(run.record)) is None:
        raise file_error(run.shown(), _("it is no longer in the history"))
    own = _own_files(record, context)
    if run.format == rounds.TABLE_OF_RUNS:
        return rounds.load(replace(run, record=None), context) if own else _table_of_kept(run, record, store)
    if own:
        return catalog.load(_as_recorded(replace(own, label=record.name), record), context)
    kept = store.kept_of(record)
    if kept.copy:
        with contextlib.suppress(InputError, OSError):
            return catalog.load(_unpacked(record, kept.copy, context), context)
    if not kept.figures:
        raise file_error(run.shown(), _("it is deleted, and the history has had to drop its figures"))
    return _of_figures(record.run, _decoded(record, kept.figures))


def records_of_kernel(records: Iterable[Record], pattern: str) -> list[Record]:
    """An application has one record. It stands here for each of its kernels and shapes that has that name."""
    chosen = []
    for record in records:
        work = record.facts.work
        if work.title:
            if is_named(pattern, work.title) or is_named(pattern, work.full_name):
                chosen.append(record)
        elif work.kernels and (figures := HistoryStore.of_user().kept_of(record).figures):
            timings = timings_of_kept(x for x in _decoded(record, figures).medians if is_named(pattern, x.kernel))
            chosen += [record._replace(facts=record.facts.of_case(*each)) for each in timings.items()]
    return chosen


def _decoded(record: Record, figures: bytes) -> KeptFigures:
    try:
        return msgspec.msgpack.decode(zlib.decompress(figures), type=KeptFigures)
    except (zlib.error, msgspec.DecodeError) as error:
        raise file_error(record.run.shown(), _("its figures in the history are damaged")) from error


def kept_run(path: Path, kernel: str | None = None) -> Run | None:
    """The newest that lay at or under the path, or that `@NUMBER` or `@NAME` stands for."""
    store, handle = HistoryStore.of_user(), str(path).removeprefix("@")
    if handle == str(path):
        records = store.under(full_name(path))
    else:
        numbered = store.numbered(int(handle)) if re.fullmatch(r"[0-9]{1,15}", handle) else None
        if not (records := [numbered] if numbered else store.named(handle)):
            raise file_error(path, _("no run in the history has that number or name"))
    records = records if kernel is None else records_of_kernel(records, kernel)
    series = series_of(records)
    newest = max(records, key=lambda each: (each.recorded_at, each.id), default=None)
    own = [each for each in series if newest and each[-1].record.profiling == newest.profiling]
    series = series if handle == str(path) else own  # a name moves on, but a folder may hold several programs
    if len(series) == len(own) and (table := rounds.table_of([each[-1].record.run for each in own])):
        return table
    if len({each[-1].record.path for each in series}) > 1:
        numbers = ", ".join(f"@{each[-1].record.id} {each[-1].record.facts.work.title}" for each in series[:8])
        raise file_error(path, _("in the history it stands for several kernels. Give one: {runs}").format(runs=numbers))
    return series[0][-1].record.run if series else None


def _own_files(record: Record, context: LoadContext) -> Run | None:
    with contextlib.suppress(InputError):  # what was kept also serves while a server cannot be reached
        survey = survey_of(Path(record.place), context.checkpoint)
        if (place := survey.places.get(survey.place_of(Path(record.place)))) and place.stamp == record.stamp:
            runs = find_runs(Path(record.path), context.checkpoint).runs
            return next((run for run in runs if str(run.shown()) == record.path), None)
    return None


def _unpacked(record: Record, copy: bytes, context: LoadContext) -> Run:
    packed = disk_cache.spare_folder() / f"{xxhash.xxh3_64_hexdigest(copy)}.zip"
    if not packed.exists():
        packed.write_bytes(copy)
    folder, was = unpack_archive(packed, context.checkpoint).folder, Path(record.path)
    top = next(folder.iterdir())
    archive = Archive(was.parent, top, is_whole=True)
    return _as_recorded(replace(record.run, path=top / was.name, archive=archive), record)


def _as_recorded(run: Run, record: Record) -> Run:
    shape = record.facts.work.shape if run.kind == "board" else ""
    return replace(run, launches_us=record.facts.launches_us, shape=shape)


def _table_of_kept(run: Run, record: Record, store: HistoryStore) -> Profile:
    """Of the launches of all the kernels of its profiling."""
    launched = [
        (each, duration_us)
        for each in store.under(Path(record.place))
        if each.profiling == record.profiling
        for duration_us in each.facts.launches_us or [each.facts.duration_us]
    ]
    launches = Launches.of(
        [Launch(each.facts.run_name, duration_us) for each, duration_us in launched],
        [each.run for each, _us in launched],
    )
    return Profile(run, launches=replace(launches, shapes=Labels.of(each.facts.work.shape for each, _us in launched)))


def _of_figures(run: Run, kept: KeptFigures) -> Profile:
    known = {code.value: code for code in WarningCode}
    return Profile(
        run,
        code=Code(lambda: kept.sources),
        clock=Clock(kept.mhz, ClockSource.RECOVERED) if kept.mhz else None,
        chip=kept.chip,
        warnings=tuple(known[code].says(text) for code, text in kept.warnings if code in known),
        is_partial=kept.is_partial,
        lacks_clock=kept.lacks_clock,
        times_host=kept.times_host,
        kept=kept,
    )
