"""Reading one on-board launch. A damaged block or CSV costs that part only."""

import contextlib
import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from insightlite.model.board import Board
from insightlite.model.code import Code
from insightlite.model.fields import known
from insightlite.model.launches import Launch, SidePipe
from insightlite.model.profile import Clock, ClockSource, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.cache.load import load_timeline
from insightlite.readers.context import LoadContext
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.text import decode_text
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.readers.files.values import number, text
from insightlite.readers.formats.msprof.board import counter_blocks, csv_files, hot_spots, kernel_blocks
from insightlite.readers.formats.msprof.board.assembly import board_of, counting_mhz, did_nothing
from insightlite.readers.formats.msprof.board.dialect import BoardDialect
from insightlite.readers.formats.msprof.board.readings import Readings
from insightlite.readers.formats.msprof.board.runs import (
    BASIC_INFO,
    KIND,
    LaunchFiles,
    advice,
    every_file,
    files_of,
    run_of_file,
    runs_in,
    sheet_of,
)
from insightlite.readers.formats.msprof.container import BlockType, Container, is_container, read_container
from insightlite.readers.formats.msprof.declared_columns import instruction_table
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.parse_damage import damage_warnings, some_of
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import N_, _, sentences

__all__ = ["KIND", "advice", "every_file", "launch_of", "load", "run_of_file", "runs_in"]

Part = TypeVar("Part")

_COUNTER_BLOCKS = {
    BlockType.BASIC_INFO: (counter_blocks.read_basic_info, N_("basic information")),
    BlockType.COMPUTE_SHARES: (counter_blocks.read_compute_shares, N_("compute shares")),
    BlockType.COMPUTE_COUNTS: (counter_blocks.read_compute_counts, N_("compute counts")),
    BlockType.MEMORY_PATHS: (counter_blocks.read_memory_paths, N_("memory diagram")),
    BlockType.MEMORY_TABLES: (counter_blocks.read_memory_tables, N_("memory tables")),
    BlockType.CORE_LOADS: (counter_blocks.read_core_loads, N_("load across cores")),
    BlockType.ROOFLINE: (kernel_blocks.read_roofline, N_("roofline")),
    BlockType.CACHE_MAP: (kernel_blocks.read_cache_map, N_("L2 heat map")),
    BlockType.STALLS: (kernel_blocks.read_stalls, N_("stall reasons")),
}
# What JSON of another shape raises in the code that walks it.
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


def load(run: Run, context: LoadContext) -> Profile:
    files, warnings = files_of(run.path), list[ProfileWarning]()
    container = _open_container(files, warnings)
    readings = _read_counters(files, container, context, warnings)
    board = board_of(readings)
    has_counters = bool(board.facts.duration_us or len(board.sub_blocks))
    code = Code(
        container.source_decoder(),
        _decode(container, BlockType.LINE_TABLE, _("line table"), hot_spots.line_table, warnings),
        _decode(container, BlockType.INSTRUCTION_TABLE, _("instruction table"), instruction_table, warnings),
    )
    timeline = _timeline(files, container, context, warnings)
    if not has_counters and timeline is None:
        cause = _("nothing was collected: the kernel did not run, or the capture failed")
        raise file_error(
            run.path,
            _("nothing could be read. {causes}").format(causes=sentences(*map(str, warnings))) if warnings else cause,
        )
    mhz = board.facts.current_mhz or counting_mhz(readings)
    return Profile(
        run=run,
        timeline=timeline,
        board=board if has_counters else None,
        code=code,
        clock=Clock(mhz, ClockSource.RECOVERED) if mhz else None,
        chip=board.facts.chip,
        warnings=(*_counter_warnings(board), *warnings),
    )


def launch_of(run: Run) -> Launch:
    with contextlib.suppress(InputError, OSError):
        files = files_of(run.path)
        wanted = {title: files.csvs[title] for title in (BASIC_INFO, "PipeUtilization") if title in files.csvs}
        sizes = {"Memory": files.csvs["Memory"]} if "Memory" in files.csvs else {}
        files = LaunchFiles(files.container if len(wanted) < 2 else None, wanted | sizes)
        board = board_of(_read_counters(files, _open_container(files, []), LoadContext(), []))
        written_bytes = known(board.sub_blocks.written_bytes.sum())
        return Launch(run.name, board.facts.duration_us, dict(_mean_ratios(board)), written_bytes)
    return Launch(run.name)


def _mean_ratios(board: Board) -> Iterator[tuple[SidePipe, float]]:
    for side, chosen in board.sub_blocks.working_sides().items():
        for pipe, counters in board.sub_blocks.pipes.items():
            if (mean := board.sub_blocks.mean(counters.ratio, chosen)) is not None:
                yield SidePipe(side, pipe, board.sub_blocks.kinds[pipe]), mean


def _open_container(files: LaunchFiles, warnings: list[ProfileWarning]) -> Container:
    if files.container is None:
        return Container([], None)
    with _costing_only(files.container, warnings):
        file = plain_bytes(files.container)
        if not is_container(file.read(0, 64)):
            raise file_error(file.shown, why_unreadable(files.container))
        container = read_container(file)
        if container.damaged_at is not None:
            message = _("{file} is cut short or damaged at byte {offset:,}. What came after that is missing.")
            warnings.append(WarningCode.PART_LEFT_OUT.says(message, file=file.shown.name, offset=container.damaged_at))
        return container
    return Container([], None)


def _read_counters(
    files: LaunchFiles, container: Container, context: LoadContext, warnings: list[ProfileWarning]
) -> Readings:
    readings = Readings()
    for block_type, (read, title) in _COUNTER_BLOCKS.items():
        context.checkpoint()
        if part := _decode(container, block_type, _(title), partial(_readings_of, read), warnings):
            readings.merge(part)
    context.checkpoint()
    readings.merge(_read_csvs(files, readings, warnings))
    if files.dump_info:
        with contextlib.suppress(InputError):
            _read_dump_info(files.dump_info, readings)
    return readings


def _readings_of(read: Callable[[Any, Readings], None], content: Any) -> Readings:
    """On its own, so that a block that fails half-way leaves nothing behind."""
    readings = Readings()
    read(content, readings)
    return readings


def _decode(
    container: Container, block_type: BlockType, title: str, read: Callable[[Any], Part], warnings: list[ProfileWarning]
) -> Part | None:
    block = container.first_whole(block_type)
    if block is None:
        return None
    content = block.read()
    if block_type == BlockType.CACHE_MAP and kernel_blocks.is_blank_cache_map(content):
        return None
    try:
        return read(json.loads(content.decode(errors="replace")))
    except _MISSHAPEN:
        message = _("A damaged block of {file} was left out: {title}.")
        warnings.append(WarningCode.PART_LEFT_OUT.says(message, file=block.shown.name, title=title))
        return None


def _read_csvs(files: LaunchFiles, from_container: Readings, warnings: list[ProfileWarning]) -> Readings:
    readings, tables = Readings(), {}
    for title, path in files.csvs.items():
        with _costing_only(path, warnings):
            if (sheet := sheet_of(path)) is None:
                raise file_error(path, _("it has no header that `msprof op` writes"))
            if csv_files.is_basic_info(sheet.keys):
                csv_files.read_basic_info(sheet, readings, warnings)
            else:
                tables[title] = csv_files.rows_of(sheet, warnings)
    durations = [each.facts.get("duration_us") for each in (readings, from_container)]
    if durations[0] and durations[1] and not math.isclose(durations[0], durations[1], rel_tol=0.001):
        warnings.append(
            WarningCode.PART_LEFT_OUT.says(
                _("The CSVs were left out: they are of another launch than the container beside them.")
            )
        )
        return Readings()
    blocks = {files.csvs[title].name: len({row.block for row in rows}) for title, rows in tables.items()}
    most = max(blocks.values(), default=0)
    if short := [name for name, count in blocks.items() if count < most]:
        warnings.append(
            WarningCode.MISSING_CORES.says(
                _("Some of the {count} blocks are missing from {files}."), count=most, files=some_of(short)
            )
        )
    readings.offer_facts(**from_container.facts)
    csv_files.read_metrics(tables, readings)
    return readings


def _read_dump_info(path: Path, into: Readings) -> None:
    """The only place that names the chip when there is no container."""
    lines = decode_text(ByteRange.of_file(path).read(0, 2**16)).splitlines()
    values = {key.strip(): value for key, _sign, value in (line.partition("=") for line in lines)}
    into.offer_facts(
        name=text(values.get("Op Name")),
        chip=text(values.get("Run Soc Version")),
        current_mhz=number(values.get("Current Freq")),
        rated_mhz=number(values.get("Rated Freq")),
    )


def _timeline(
    files: LaunchFiles, container: Container, context: LoadContext, warnings: list[ProfileWarning]
) -> Timeline | None:
    sources = [block.content for block in container.of_type(BlockType.TRACE)]
    if not sources and not files.trace:
        return None
    with _costing_only(files.trace or sources[0].shown, warnings):
        if files.trace and not container.first_whole(BlockType.TRACE):
            sources = [plain_bytes(files.trace, context.checkpoint)]
        inputs = [TraceInput(source, BoardDialect()) for source in sources]
        timeline, damage = load_timeline(inputs, context)
        warnings += damage_warnings(inputs, damage)
        return timeline if timeline.instructions else None
    return None


@contextlib.contextmanager
def _costing_only(path: Path, warnings: list[ProfileWarning]) -> Iterator[None]:
    try:
        yield
    except (InputError, ValueError) as error:
        cause = str(error).removeprefix(f"{path}: ") if isinstance(error, InputError) else _("a value is out of range")
        warnings.append(WarningCode.PART_LEFT_OUT.says(_("{file} was left out: {cause}."), file=path.name, cause=cause))


def _counter_warnings(board: Board) -> Iterator[ProfileWarning]:
    facts, sub_blocks = board.facts, board.sub_blocks
    if did_nothing(sub_blocks):
        yield WarningCode.NO_WORK.says(_("This run did next to nothing: no core computed anything or wrote a result."))
    if sub_blocks.is_doubtful.any():
        yield WarningCode.DOUBTFUL_COUNTERS.says(
            _(
                "The counters contradict the duration: {count} of {total} sub-blocks claim up to {time:,.1f} µs "
                "in a task of {duration:,.1f} µs. Their figures are marked ?, and left out of charts and means."
            ),
            count=int(sub_blocks.is_doubtful.sum()),
            total=len(sub_blocks),
            time=float(np.nanmax(sub_blocks.time_us)),
            duration=facts.duration_us,
        )
    if len(sub_blocks) and not facts.duration_us:
        yield WarningCode.NO_DURATION.says(
            _("The task's duration is not known: OpBasicInfo.csv is missing, or gives none.")
        )
    if facts.is_throttled:
        message = _(
            "The chip ran at {current:g} of its rated {rated:g} MHz, so times are too long. "
            "Profile it again with more warm-up than the usual 5 runs: msprof op --warm-up=50."
        )
        yield WarningCode.THROTTLED.says(message, current=facts.current_mhz, rated=facts.rated_mhz)
    if facts.block_dim and 0 < board.blocks < facts.block_dim and "core0" not in sub_blocks.part:
        message = _("Only {count} of the {total} blocks have counters.")
        yield WarningCode.MISSING_CORES.says(message, count=board.blocks, total=facts.block_dim)
