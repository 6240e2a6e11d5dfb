"""Reading one simulator run."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from insightlite.model.code import AddressCycles, Code, InstructionTable, LineTable
from insightlite.model.launches import Launch
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.timeline import Timeline
from insightlite.model.untraced import UntracedCore
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.cache.load import load_timeline
from insightlite.readers.context import LoadContext
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.readers.formats.ascend.completion import completion_warnings
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions
from insightlite.readers.formats.ascend.missing_waits import why_flags_are_missing
from insightlite.readers.formats.msprof.container import BlockType, Container, is_container, read_container
from insightlite.readers.formats.msprof.declared_columns import instruction_table
from insightlite.readers.formats.msprof.simulator import csv_tables, missing_cores, tables
from insightlite.readers.formats.msprof.simulator.agreement import disagreements
from insightlite.readers.formats.msprof.simulator.clock import recover_clock
from insightlite.readers.formats.msprof.simulator.dialects import BARRIER, MergedDialect, PerCoreDialect
from insightlite.readers.formats.msprof.simulator.runs import (
    KIND,
    RunFiles,
    advice,
    every_file,
    files_of,
    needed_files,
    run_of_file,
    runs_in,
)
from insightlite.readers.trace.chunks import array_start
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.parse_damage import damage_warnings, some_of, why_empty
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

__all__ = ["KIND", "advice", "every_file", "launch_of", "load", "needed_files", "run_of_file", "runs_in"]

_TELLING_BYTES = 2**20


def launch_of(run: Run) -> Launch:
    """Only a whole parse would give the duration."""
    return Launch(run.name)


def load(run: Run, context: LoadContext) -> Profile:
    files = files_of(run.path)
    warnings: list[ProfileWarning] = []
    container = _open_container(files, warnings, context)
    inputs = _trace_inputs(files, container, context, warnings)
    if files.cut_trace:
        warnings.append(
            WarningCode.CORRECTED.says(
                _("{file} is cut short, so the cores' own traces were read."), file=files.cut_trace.name
            )
        )
    code = Code(
        container.source_decoder(),
        _line_table(files, container, warnings),
        None,
        partial(_instruction_table, files, container, list(files.core_folders)),
    )
    if not inputs:
        return _without_trace(run, files, code, warnings)
    timeline, damage = load_timeline(inputs, context, lambda: context.on_preview(Profile(run, code=code)))
    if not timeline.instructions:
        cause = why_empty(timeline, damage) or _("the trace has no instructions. Did --core-id match any core?")
        problem = file_error(inputs[0].source.shown if len(inputs) == 1 else run.path, cause)
        if not files.core_folders:
            raise problem
        return _without_trace(run, files, code, [WarningCode.PART_LEFT_OUT.says(str(problem)), *warnings], problem)

    if not damage.cut_inputs and missing_cores.ends_early(inputs[0], timeline):
        damage.cut_inputs = [0]
    missing = missing_cores.cores_without_trace(files, timeline, code.line_table.cores if code.line_table else ())
    untraced = _untraced(files, missing, warnings)
    lacks_waits = any(isinstance(inputs[index].dialect, MergedDialect) for index in damage.cut_inputs)
    is_damaged = bool(damage.holes or damage.restarts)
    if lacks_waits:
        warnings.insert(
            0,
            WarningCode.NO_WAITS.says(
                _("A core's flags are written after its other instructions, so wait times are not known.")
            ),
        )
    about_cores = missing_cores.about_cores(
        files, timeline, missing, sum(core.executions for core in untraced), bool(damage.cut_inputs or damage.holes)
    )
    is_whole = not (damage.cut_inputs or is_damaged)
    if is_whole and not all(group.is_stub for group in timeline.groups):
        warnings[:0] = completion_warnings(timeline, has_all_cores=not (missing or files.whole_run), always_ends=True)
    if is_whole and not container.blocks and not any(warning.voids_duration for warning in warnings):
        warnings += disagreements(timeline, files.core_folders)
    if is_whole and (no_flags := why_flags_are_missing(timeline)):
        warnings.append(no_flags)
        lacks_waits = True
    # No file names the chip, but only one generation has these pipes.
    is_950 = any(lane.name.startswith(("RVEC", "PUSHQ")) for lane in timeline.lanes)
    return Profile(
        run=run,
        timeline=replace(timeline, has_waits=not (lacks_waits or is_damaged)),
        untraced=untraced,
        code=replace(
            code,
            read_instruction_table=partial(_instruction_table, files, container, [g.name for g in timeline.groups]),
            barriers=_barriers(files, container, timeline),
        ),
        instruction_set=AscendInstructions(),
        chip="Ascend 950" if is_950 else "Ascend 910B/310P",
        clock=recover_clock(timeline, lambda: _address_cycles(files, container, timeline)),
        warnings=(*about_cores, *damage_warnings(inputs, damage), *warnings),
        is_partial=bool(missing or files.whole_run or not is_whole),
    )


def _without_trace(
    run: Run, files: RunFiles, code: Code, warnings: list[ProfileWarning], problem: InputError | None = None
) -> Profile:
    untraced = _untraced(files, list(files.core_folders), warnings)
    if not untraced and code.line_table:
        untraced = [UntracedCore(core, []) for core in code.line_table.cores]
    if not untraced:
        cause = (
            _("the container holds no trace")
            if files.container
            else _("it has no trace, and its CSVs hold nothing that can be read")
        )
        raise problem or file_error(files.container or run.path, ". ".join([cause, *map(str, warnings)]))
    lack = WarningCode.NO_TRACE.says(
        _(
            "Incomplete profile: it has tables but no trace. "
            "Counts and summed cycles are known; times, ratios and the timeline are not."
        )
    )
    return Profile(run, untraced=untraced, code=code, warnings=(lack, *warnings), is_partial=True)


def _untraced(files: RunFiles, cores: list[str], warnings: list[ProfileWarning]) -> list[UntracedCore]:
    found = []
    for core in (core for core in cores if core in files.core_folders):
        try:
            found.append(UntracedCore(core, csv_tables.counted_instructions(files.core_folders[core])))
        except tables.TableError:
            warnings.append(
                WarningCode.PART_LEFT_OUT.says(
                    _("The instruction table of {core} has a row that does not fit its header, and was left out."),
                    core=core,
                )
            )
    warnings += _cut_tables([files.core_folders[core.name] for core in found], "instr_exe")
    return [core for core in found if core.instructions]


def _cut_tables(places: Iterable[Path], table: str) -> list[ProfileWarning]:
    names = [name for place in places if (name := csv_tables.cut_file(place, table))]
    return (
        [WarningCode.ROWS_LEFT_OUT.says(_("Rows are missing from {files}: cut short."), files=some_of(names))]
        if names
        else []
    )


def _open_container(files: RunFiles, warnings: list[ProfileWarning], context: LoadContext) -> Container:
    if files.container is None:
        return Container([], None)
    file = plain_bytes(files.container, context.checkpoint)
    if not is_container(file.read(0, 64)):
        cause = why_unreadable(files.container)
        if not (files.merged_trace or files.core_folders):
            raise file_error(file.shown, cause)
        warnings.append(
            WarningCode.PART_LEFT_OUT.says(_("{file} was left out: {cause}"), file=file.shown.name, cause=cause)
        )
        return Container([], None)
    container = read_container(file)
    if container.damaged_at is not None:
        warnings.append(
            WarningCode.PART_LEFT_OUT.says(
                _("{file} is cut short or damaged at byte {offset:,}. Sources and tables after that are missing."),
                file=file.shown.name,
                offset=container.damaged_at,
            )
        )
    return container


def _trace_inputs(
    files: RunFiles, container: Container, context: LoadContext, warnings: list[ProfileWarning]
) -> list[TraceInput]:
    if files.merged_trace:
        return [TraceInput(plain_bytes(files.merged_trace, context.checkpoint), MergedDialect())]
    if files.core_traces:
        sources = {core: plain_bytes(path, context.checkpoint) for core, path in files.core_traces.items()}
        # One core's file, cut before its first event, costs that core only.
        readable = {core: source for core, source in sources.items() if array_start(source) is not None}
        return [TraceInput(source, PerCoreDialect(), core) for core, source in (readable or sources).items()]
    traces = [block.content for block in container.of_type(BlockType.TRACE)]
    return [TraceInput(trace, MergedDialect()) for trace in _without_repeats(traces, warnings)]


def _without_repeats(traces: list[ByteRange], warnings: list[ProfileWarning]) -> list[ByteRange]:
    """A container's traces are merged, but a copy that was appended to itself would count twice."""
    if len(traces) < 2:
        return traces
    distinct: dict[tuple[int, bytes], ByteRange] = {}
    for trace in traces:
        distinct.setdefault((trace.size, trace.read(0, _TELLING_BYTES)), trace)
    if len(distinct) < len(traces):
        text = _("{file} holds its trace more than once. One copy was read.")
        warnings.append(WarningCode.CORRECTED.says(text, file=traces[0].shown.name))
    return list(distinct.values())


def _line_table(files: RunFiles, container: Container, warnings: list[ProfileWarning]) -> LineTable | None:
    try:
        if block := container.first_whole(BlockType.LINE_TABLE):
            return tables.line_table_of_block(block, files.core_traces)
        places = {core: path for core, path in files.core_folders.items() if core in (files.core_traces or [core])}
        if table := csv_tables.line_table(places):
            warnings += _cut_tables(places.values(), "code_exe")
        return table
    except tables.TableError as error:
        warnings.append(WarningCode.PART_LEFT_OUT.says(_("The line table was left out. {cause}."), cause=error))
        return None


def _instruction_table(
    files: RunFiles, container: Container, cores: list[str], core: str | None
) -> InstructionTable | None:
    """None if there is none, or if the file has changed since; the trace's own figures are shown then."""
    if core is None and files.whole_run and files.core_traces:
        core = next(iter(files.core_traces))
    with contextlib.suppress(InputError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        if block := container.first_whole(BlockType.INSTRUCTION_TABLE):
            return instruction_table(json.loads(block.read()), core)
    with contextlib.suppress(tables.TableError):
        cores = [core] if core else cores
        if all(name in files.core_folders for name in cores):  # a table of some cores would pass for all
            return csv_tables.instruction_table([files.core_folders[name] for name in cores])
    return None


def _barriers(files: RunFiles, container: Container, timeline: Timeline) -> list[AddressCycles]:
    sites = timeline.sites
    if BARRIER not in sites.names:
        return []
    with contextlib.suppress(tables.TableError):  # their time is then shown as unknown
        if block := container.first_whole(BlockType.INSTRUCTION_TABLE):
            addresses = set(sites.address[sites.name == sites.names.index(BARRIER)].tolist())
            return list(tables.address_cycles_of_block(block, addresses))
        return [row for core, place in files.core_folders.items() for row in csv_tables.barrier_cycles(core, place)]
    return []


def _address_cycles(files: RunFiles, container: Container, timeline: Timeline) -> Iterator[AddressCycles]:
    core = timeline.groups[timeline.busiest_group].name
    with contextlib.suppress(tables.TableError):  # the clock then stays unknown, and is shown as unknown
        if block := container.first_whole(BlockType.INSTRUCTION_TABLE):
            yield from tables.address_cycles_of_block(block)
        elif core in files.core_folders:
            yield from csv_tables.address_cycles(core, files.core_folders[core])
