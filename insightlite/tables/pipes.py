"""Pipes and cores: of a trace, of hardware counters, and of cores that have only counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis import pipe_use
from insightlite.analysis.board.counters import pipe_spreads
from insightlite.analysis.launches.totals import of_all
from insightlite.analysis.pipe_use import CoreUse, PipeUse
from insightlite.analysis.timeline.balance import balances
from insightlite.analysis.timeline.pipes import SideFigures, Summary
from insightlite.model.board import SubBlocks
from insightlite.model.fields import Unit
from insightlite.model.launches import SidePipe
from insightlite.model.profile import Profile
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import _, listed
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import board_phrases, phrases
from insightlite.wording.palette import pipe_colour

OF_A_TRACE = ("name", "ratio", "busy_us", "wait_us", "idle_us", "instructions")
OF_A_BOARD = ("name", "ratio", "min_ratio", "busy_us", "wait_us", "instructions")
_EXPORTED_FIRST = ("core", "pipe", "instructions", "busy_us", "wait_us", "ratio", "span_us", "stub", "doubtful")


def pipes_table(pipes: Sequence[PipeUse], shown: Sequence[str] = OF_A_TRACE, title: str = "") -> Table:
    column, is_board = ColumnsOf(pipes), shown is OF_A_BOARD

    def figure(key: str, title: str, unit: Unit, of_trace: str, of_board: str = "") -> Column:
        def cell(pipe: PipeUse) -> Cell:
            value = getattr(pipe, key)
            usual = cells.share(value, pipe_colour(pipe.name)) if unit is Unit.FRACTION else cells.of_unit(value, unit)
            return doubted(usual) if pipe.is_doubtful else usual

        return column(key, title, unit, lambda pipe: getattr(pipe, key), of_board if is_board else of_trace, cell)

    def range_cell(pipe: PipeUse) -> Cell:
        return Cell(board_phrases.range_text(pipe.ratios) if pipe.ratios else "", is_muted=True)

    columns = [
        column("name", _("Pipe"), Unit.TEXT, lambda pipe: pipe.name, cell=_name_cell),
        figure(
            "instructions",
            _("Instr."),
            Unit.COUNT,
            _("Work, waits and synchronisation."),
            _("Instructions executed. For several sub-blocks, the mean."),
        ),
        figure(
            "busy_us",
            _("Time") if is_board else _("Busy"),
            Unit.US,
            _("Time with work running, overlaps counted once. For a core: on any of its pipes."),
            _("A pipe's busy time, a sub-block's own time. For several, the mean."),
        ),
        figure(
            "wait_us",
            _("Wait"),
            Unit.US,
            _("Time blocked on a flag with no work running. A name's includes the time under work."),
            _("Time blocked on a flag. On a board it can overlap the busy time."),
        ),
        figure(
            "ratio",
            _("Ratio"),
            Unit.FRACTION,
            _("Busy time over the core's span."),
            _("Busy time over the sub-block's own time. ! is above 100%, as the counter has it."),
        ),
        figure("idle_us", _("Idle"), Unit.US, _("The rest of the core's span.")),
        figure("cycles", _("Cycles"), Unit.CYCLES, _untraced_note()),
        column(
            "min_ratio",
            _("Range"),
            Unit.UNKNOWN,
            lambda pipe: pipe.ratios and pipe.ratios.low,
            _("The lowest and highest ratio among the working sub-blocks."),
            range_cell,
        ),
        column("max_ratio", "", Unit.UNKNOWN, lambda pipe: pipe.ratios and pipe.ratios.high),
        column("costliest", _("Costliest"), Unit.TEXT, lambda pipe: listed(pipe.costliest) or None),
    ]
    return Table(columns, shown, title)


def _name_cell(pipe: PipeUse) -> Cell:
    return Cell(pipe.name, tip=board_phrases.scalar_caveat() if pipe.includes_waiting else "")


def doubted(cell: Cell) -> Cell:
    """For a counter that contradicts the task's duration."""
    return cells.marked(board_phrases.DOUBT_MARK, cell)._replace(bar=None, is_muted=True)


def busiest_first(pipes: Iterable[PipeUse]) -> list[PipeUse]:
    return sorted(pipes, key=lambda pipe: -(pipe.ratio or 0))


def _mean_pipes(sub_blocks: SubBlocks, chosen: NDArray[np.bool_]) -> list[PipeUse]:
    return busiest_first(pipe_use.of_counted_pipe(sub_blocks, pipe) for pipe in pipe_spreads(sub_blocks, chosen))


def tables_by_side(sub_blocks: SubBlocks) -> dict[str, Table]:
    """Means over the working sub-blocks."""
    return {
        side: pipes_table(
            _mean_pipes(sub_blocks, chosen),
            OF_A_BOARD,
            board_phrases.side_text(side, int(chosen.sum())),
        )
        for side, chosen in sub_blocks.working_sides().items()
    }


def _pipes_of_launches(ratios: dict[SidePipe, float]) -> dict[str, list[PipeUse]]:
    by_side: dict[str, list[PipeUse]] = {}
    for (side, pipe, kind), ratio in ratios.items():
        by_side.setdefault(side, []).append(PipeUse(pipe, ratio=ratio, includes_waiting=kind is PipeKind.SCALAR))
    return by_side


def launch_tables(ratios: dict[SidePipe, float]) -> list[Table]:
    title = _("{side} cores")
    return [
        pipes_table(pipes, ("name", "ratio"), title.format(side=board_phrases.side_name(side)).capitalize())
        for side, pipes in _pipes_of_launches(ratios).items()
    ]


def overall_pipes_table(profile: Profile, summary: Summary | None) -> Table:
    """The pipes of the working cores, by side: means over cores, or the ratios of all launches."""
    by_side: dict[str | None, list[PipeUse]] = {}
    if profile.board:
        sub_blocks = profile.board.sub_blocks
        by_side |= {side: _mean_pipes(sub_blocks, chosen) for side, chosen in sub_blocks.working_sides().items()}
    elif profile.launches and (ratios := of_all(profile.launches).ratios_of(0)):
        by_side |= _pipes_of_launches(ratios).items()
    elif summary:
        by_side |= {side.name or None: busiest_first(pipe_use.of_side(side)) for side in summary.sides}
    name, *figures = pipes_table([pipe for pipes in by_side.values() for pipe in pipes]).columns
    side = Column("side", _("Side"), Unit.TEXT, [side for side, pipes in by_side.items() for _pipe in pipes])
    table = Table([side, replace(name, key="pipe"), *figures], title=_("Pipes of all cores"))
    return replace(table, shown=[key for key in ("side", "pipe", *OF_A_TRACE[1:]) if any(table[key].plain())])


def traced_side_tables(summary: Summary) -> list[Table]:
    """Means over the working cores."""
    return [
        pipes_table(busiest_first(pipe_use.of_side(side)), title=side_title(side) if len(summary.cores) > 1 else "")
        for side in summary.sides
    ]


def side_title(side: SideFigures) -> str:
    return side.cores[0].name if len(side.cores) == 1 else board_phrases.side_text(side.name, len(side.cores))


def cores_table(cores: Sequence[CoreUse]) -> Table:
    column = ColumnsOf(cores)

    def share(core: CoreUse) -> Cell:
        return cells.share(core.utilisation, pipe_colour(core.pipes[0].name) if core.pipes else None)

    def instructions(core: CoreUse) -> float | None:
        counts = [pipe.instructions for pipe in core.pipes if pipe.instructions is not None]
        return sum(counts) if counts else None

    columns = [
        column("name", _("Core"), Unit.TEXT, lambda core: core.name),
        column("span_us", _("Span"), Unit.US, lambda core: core.span_us),
        column("stub", "", Unit.FLAG, lambda core: core.is_stub),
        column("doubtful", "", Unit.FLAG, lambda core: core.is_doubtful),
        column(
            "utilisation",
            _("Utilisation"),
            Unit.FRACTION,
            lambda core: core.utilisation,
            _("Its busy time over the whole run."),
            share,
        ),
        column(
            "busy_us", _("Busy"), Unit.US, lambda core: core.busy_us, _("Time with work running on any of its pipes.")
        ),
        column("instructions", _("Count"), Unit.COUNT, instructions, _("Its instructions, or tasks.")),
        column("ratio", _("Ratio"), Unit.FRACTION, lambda core: core.ratio, _("Busy time over the core's span.")),
        column("idle_us", _("Idle"), Unit.US, lambda core: core.idle_us, _("The rest of the core's span.")),
    ]
    return Table(columns, ("name", "utilisation", "busy_us", "instructions"), _("Cores"))


def task_load_table(summary: Summary) -> Table:
    cores = sorted(pipe_use.of_summary(summary), key=lambda core: -(core.busy_us or 0))
    return replace(cores_table(cores), title=_("Load"), note="\n".join(map(phrases.balance_text, balances(summary))))


def pipes_of_cores_table(cores: Sequence[CoreUse], shown: Sequence[str] = OF_A_TRACE) -> Table:
    """A row for each pipe of each core."""
    of_core = cores_table([core._replace(pipes=[pipe]) for core in cores for pipe in core.pipes])
    name, *figures = pipes_table([pipe for core in cores for pipe in core.pipes], shown).columns
    columns = [replace(of_core["name"], key="core"), replace(name, key="pipe"), *figures]
    columns += [of_core[key] for key in ("span_us", "stub", "doubtful")]
    return Table(columns, ("core", "pipe", *shown[1:]), _("Pipes")).leading(*_EXPORTED_FIRST)


def untraced_table(profile: Profile) -> Table:
    cores = [pipe_use.of_untraced(core) for core in profile.untraced]
    table = pipes_of_cores_table(cores, ("name", "instructions", "cycles", "costliest"))
    return replace(table, title=_("Untraced cores"), note=_untraced_note())


def _untraced_note() -> str:
    return _("From the CSVs of cores that have no trace. Cycles are summed, so overlaps and stalls count many times.")
