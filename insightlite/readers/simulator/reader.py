"""Reading one simulator run."""

import contextlib
import json
from collections.abc import Iterator
from functools import partial

from insightlite.model.code import Code, InstructionTable, LineTable
from insightlite.model.launches import Launch
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.timeline import Timeline
from insightlite.readers.context import LoadContext
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.container import BlockType, Container, is_container, read_container
from insightlite.readers.input.declared_columns import instruction_table
from insightlite.readers.input.diagnosis import why_unreadable
from insightlite.readers.simulator import doubts, tables
from insightlite.readers.simulator.clock import recover_clock
from insightlite.readers.simulator.dialects import MergedDialect, PerCoreDialect
from insightlite.readers.simulator.instruction_set import AscendInstructions
from insightlite.readers.simulator.runs import KIND, RunFiles, files_of, run_of_file, runs_in
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.load import load_timeline
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

__all__ = ["KIND", "launch_of", "load", "run_of_file", "runs_in"]


def launch_of(run: Run) -> Launch:
    """Only a whole parse would give the duration."""
    return Launch(run.name)


def load(run: Run, context: LoadContext) -> Profile:
    files = files_of(run.path)
    warnings: list[str] = []
    container = _open_container(files, warnings)
    inputs = _trace_inputs(run, files, container)
    code = Code(
        container.sources(),
        _line_table(files, container, warnings),
        None,
        partial(_instruction_table, files, container),
    )
    timeline, losses = load_timeline(inputs, context, lambda: context.on_preview(Profile(run, code=code)))
    if not timeline.instructions:
        if losses.cut_inputs:
            cause = _("the JSON ends before the first whole instruction")
        elif losses.malformed:
            cause = _("none of its events has valid times and fields")
        else:
            cause = _("the trace has no instructions. Did --core-id match any core?")
        raise file_error(inputs[0].source.path if len(inputs) == 1 else run.path, cause)

    missing = doubts.missing_cores(files, timeline, code.line_table.cores if code.line_table else ())
    lacks_waits = any(isinstance(inputs[index].dialect, MergedDialect) for index in losses.cut_inputs)
    if lacks_waits:
        warnings.insert(0, _("A core's flags are written after its other instructions, so wait times are not known."))
    return Profile(
        run=run,
        timeline=timeline,
        code=code,
        instruction_set=AscendInstructions(),
        # No file names the chip, but only one generation has these pipes.
        chip="Ascend 950"
        if any(lane.name.startswith(("RVEC", "PUSHQ")) for lane in timeline.lanes)
        else "Ascend 910B/310P",
        clock=recover_clock(timeline, lambda: _address_cycles(files, container, timeline)),
        warnings=(*doubts.about_cores(files, timeline, missing), *doubts.about_losses(inputs, losses), *warnings),
        is_partial=bool(missing or losses.cut_inputs or files.whole_run),
        lacks_waits=lacks_waits,
    )


def _open_container(files: RunFiles, warnings: list[str]) -> Container:
    if files.container is None:
        return Container([], None)
    file = ByteRange.of_file(files.container)
    if not is_container(file.read(0, 64)):
        if not (files.merged_trace or files.core_traces):
            raise file_error(file.path, why_unreadable(file))
        warnings.append(_("{file} was left out: {cause}").format(file=file.path.name, cause=why_unreadable(file)))
        return Container([], None)
    container = read_container(file)
    if container.damaged_at is not None:
        warnings.append(
            _("{file} is cut short or damaged at byte {offset:,}. Sources and tables after that are missing.").format(
                file=file.path.name, offset=container.damaged_at
            )
        )
    return container


def _trace_inputs(run: Run, files: RunFiles, container: Container) -> list[TraceInput]:
    if files.merged_trace:
        return [TraceInput(ByteRange.of_file(files.merged_trace), MergedDialect())]
    if files.core_traces:
        return [TraceInput(ByteRange.of_file(path), PerCoreDialect(), core) for core, path in files.core_traces.items()]
    if blocks := container.of_type(BlockType.TRACE):
        return [TraceInput(block.content, MergedDialect()) for block in blocks]
    if files.container:
        raise file_error(files.container, _("the container holds no trace"))
    raise file_error(run.path, _("the cores have CSVs but no trace: visualize_data.bin and trace.json are missing"))


def _line_table(files: RunFiles, container: Container, warnings: list[str]) -> LineTable | None:
    try:
        if block := container.first_whole(BlockType.LINE_TABLE):
            return tables.line_table_of_block(block, files.core_traces)
        return tables.line_table_of_csvs(
            {core: path for core, path in files.core_folders.items() if core in (files.core_traces or [core])}
        )
    except tables.TableError as error:
        warnings.append(_("The line table in {file} is damaged. Line cycles come from the trace.").format(file=error))
        return None


def _instruction_table(files: RunFiles, container: Container, core: str | None) -> InstructionTable | None:
    """None if there is none, or if the file has changed since; the trace's own figures are shown then."""
    if core is None and files.whole_run:
        core = next(iter(files.core_traces))
    with contextlib.suppress(InputError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        if block := container.first_whole(BlockType.INSTRUCTION_TABLE):
            return instruction_table(json.loads(block.read()), core)
    return None


def _address_cycles(files: RunFiles, container: Container, timeline: Timeline) -> Iterator[tables.AddressCycles]:
    core = timeline.groups[timeline.busiest_group].name
    with contextlib.suppress(tables.TableError):  # the clock then stays unknown, and is shown as unknown
        if block := container.first_whole(BlockType.INSTRUCTION_TABLE):
            yield from tables.address_cycles_of_block(block)
        elif core in files.core_folders:
            yield from tables.address_cycles_of_csv(core, files.core_folders[core])
