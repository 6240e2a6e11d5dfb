"""What a selection spends: by source line, by instruction name, by address and by call."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.call_tree import Call
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.timeline.lines import LineCosts
from insightlite.analysis.timeline.tally import Totals
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.code import Frame
from insightlite.model.fields import Unit
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US, in_us
from insightlite.support.i18n import _, pgettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import numbers, phrases
from insightlite.wording.palette import WORK_COLOUR

_OF_A_RANKING = ("share", "critical_share", "wait_share", "instructions", "total_us", "mean_us", "longest_us")
_FIRST_OF_A_RANKING = ("instructions", "time_us", "wait_us", "longest_us", "barrier_cycles")
_FIRST_OF_LINES = ("file", "line", "instructions", "cycles", "time_us", "wait_us", "inferred", "code", "barrier_cycles")


def cost_columns(totals: Totals, whole: LineCosts) -> list[Column]:
    """The figures of every ranking. `whole` has what they are shares of."""
    critical_ps = totals.critical_ps if whole.path_ps is not None else np.full(len(totals.key), np.nan)
    share = totals.time_ps / (whole.work_ps or np.nan)
    critical_share = critical_ps / (whole.path_ps or np.nan)
    wait_share = totals.wait_ps / (whole.wait_ps or 1)
    # A trace draws a barrier as its last cycle. Without its stall, a row of nothing but barriers has no known length.
    is_unknown = np.isnan(totals.barrier_cycles) & (totals.time_ps == 0) & ~(totals.wait_ps > 0)
    total_ps = np.where(is_unknown, np.nan, totals.total_ps)
    longest_ps = np.where(totals.knows_longest & ~is_unknown, totals.longest_ps, np.nan)

    def work_cell(row: int) -> Cell:
        cell = cells.EMPTY if totals.time_ps[row] == 0 else cells.share(share[row], WORK_COLOUR)
        if cell.text and totals.inferred_ps[row] > 0:
            return cells.marked(phrases.INFERRED_MARK, cell)._replace(tip=phrases.inferred_explanation())
        return cell

    def barrier_cell(row: int) -> Cell:
        return cells.EMPTY if totals.barrier_cycles[row] == 0 else cells.count(totals.barrier_cycles[row])

    return [
        Column("instructions", _("Instr."), Unit.COUNT, totals.instructions, _("Instructions executed.")),
        Column("time_us", _("Work"), Unit.US, totals.time_ps / PS_PER_US),
        Column("wait_us", _("Wait"), Unit.US, totals.wait_ps / PS_PER_US),
        Column("longest_us", _("Max"), Unit.US, longest_ps / PS_PER_US, _("The longest execution.")),
        Column(
            "barrier_cycles",
            _("Barriers"),
            Unit.CYCLES,
            totals.barrier_cycles,
            _("The cycles for which its own barriers stalled."),
            barrier_cell,
        ),
        Column("critical_us", _("Critical"), Unit.US, critical_ps / PS_PER_US),
        Column(
            "share",
            _("Work"),
            Unit.FRACTION,
            share,
            _("Its share of all work. Overlaps count once, and waits do not count."),
            work_cell,
        ),
        Column(
            "critical_share",
            _("Critical"),
            Unit.FRACTION,
            critical_share,
            phrases.critical_explanation(),
            lambda row: cells.EMPTY if critical_share[row] == 0 else cells.share(critical_share[row]),
        ),
        Column(
            "wait_share",
            _("Wait"),
            Unit.FRACTION,
            wait_share,
            _("Its share of all waiting."),
            lambda row: cells.quiet_share(wait_share[row]),
        ),
        Column(
            "total_us",
            _("Total"),
            Unit.US,
            total_ps / PS_PER_US,
            _("Summed durations, waits included. Overlapping instructions each count in full."),
        ),
        Column(
            "mean_us",
            _("Mean"),
            Unit.US,
            total_ps / np.maximum(totals.instructions, 1) / PS_PER_US,
            _("Total over count."),
        ),
    ]


def unknown_costs(rows: int) -> list[Column]:
    """For figures that come from a table, with no trace."""
    unknown: NDArray[Any] = np.full(rows, np.nan)
    return cost_columns(Totals(*(unknown for _field in Totals._fields)), LineCosts([], 0))


def lines_table(profile: Profile, costs: LineCosts, figures: SelectionFigures | None) -> Table:
    """The user's lines, the hottest first. `figures` are those that the costs come from, if there is a trace."""
    lines = costs.user_lines
    column = ColumnsOf(lines)
    if figures:
        totals = figures.by_line.at([figures.attribution.frame_ids[line.frame] for line in lines])
        # A line that only calls others has no totals. Its waiting is 0 if any is known.
        own = cost_columns(totals._replace(wait_ps=np.array([line.wait_ps for line in lines], float)), costs)
    else:
        own = unknown_costs(len(lines))
    extras = costs.table.number_extras if costs.table else []
    row_of = {frame: row for row, frame in enumerate(costs.table.lines)} if costs.table else {}
    inclusive = _("With inlined calls, and with waits.")
    columns = [
        column(
            "file",
            _("Line"),
            Unit.TEXT,
            lambda line: line.frame.file,
            cell=lambda line: Cell(line.frame.short, tip=str(line.frame)),
        ),
        column("line", "", Unit.INDEX, lambda line: line.frame.line),
        column("instructions", _("Instr. incl."), Unit.COUNT, lambda line: line.instructions, inclusive),
        column(
            "cycles",
            _("Cycles incl."),
            Unit.CYCLES,
            lambda line: line.cycles,
            inclusive,
            lambda line: Cell(phrases.line_cycles(line), value=line.cycles),
        ),
        column("inferred", "", Unit.FLAG, lambda line: line.inferred_ps > 0),
        column("code", _("Code"), Unit.TEXT, lambda line: profile.code.line(line.frame) or None),
        *(replace(each, key="own_instructions") if each.key == "instructions" else each for each in own),
        *(Column(x.name, x.name, x.unit, x.values[[row_of[line.frame] for line in lines]], x.meaning) for x in extras),
    ]
    table = Table(columns, title=_("Lines")).leading(*_FIRST_OF_LINES)
    wanted = ("share", "critical_share", "wait_share", "barrier_cycles", "cycles", "instructions")
    filled = [key for key in (*wanted, *(extra.name for extra in extras), "code") if any(table[key].plain())]
    return replace(table, shown=("file", *filled))


def _ranking(names: list[Column], totals: Totals, figures: SelectionFigures, title: str) -> Table:
    table = Table(
        [*names, *cost_columns(totals, figures.lines)], (names[0].key, *_OF_A_RANKING), title, row_keys=totals.key
    )
    return table.leading(*(name.key for name in names), *_FIRST_OF_A_RANKING)


def line_ranking(figures: SelectionFigures, totals: Totals) -> Table:
    """Also of what has no line. The row keys are frame ids."""

    def cell(row: int) -> Cell:
        key = int(totals.key[row])
        return _frame_cell(figures, None if key == NO_LINE else figures.attribution.frames[key], is_narrow=True)

    return _ranking([Column("line", _("Your line"), Unit.INDEX, totals.key, cell=cell)], totals, figures, _("Lines"))


def _frame_cell(figures: SelectionFigures, frame: Frame | None, is_narrow: bool = False) -> Cell:
    if frame is None:
        return Cell(_("No line of yours"), tip=_("Start-up code, or code built without -g."), is_muted=True)
    code, user_files = figures.profile.code.line(frame), figures.attribution.user_files
    is_user = frame.file in user_files
    if code and is_user and len(user_files) == 1:
        text = f"{frame.line}  {phrases.without_namespaces(code) if is_narrow else code}"
    else:
        text = frame.short if is_narrow else f"{frame.short}  {code}".strip()
    return Cell(text, tip=f"{frame}\n{code}".strip(), is_muted=not is_user, elides_end=text != frame.short)


def instructions_table(figures: SelectionFigures) -> Table:
    """By name. A row opens to its lines."""
    totals = figures.by_name
    names = np.array(figures.attribution.timeline.sites.names, object)[totals.key]
    name = Column("name", _("Instruction"), Unit.TEXT, names, cell=lambda row: Cell(names[row] or _("(no name)")))
    return replace(
        _ranking([name], totals, figures, pgettext("names", "Instructions")),
        below=lambda row: line_ranking(figures, figures.lines_of_name(int(totals.key[row]))),
        opens=lambda row: figures.attribution.frames,
    )


def addresses_table(figures: SelectionFigures) -> Table:
    """The row keys are sites."""
    timeline, sites = figures.attribution.timeline, figures.by_site.key
    names = np.array(timeline.sites.names, object)[timeline.sites.name[sites]]

    def cell(row: int) -> Cell:
        return Cell(f"{phrases.site_address(timeline, sites[row])}   {names[row]}")

    address = Column("address", _("Hottest addresses"), Unit.ADDRESS, timeline.sites.address[sites], cell=cell)
    return _ranking([address, Column("name", "", Unit.TEXT, names)], figures.by_site, figures, _("Addresses"))


def calls_table(figures: SelectionFigures, calls: Sequence[Call]) -> Table:
    """A row opens to what it calls. The row keys are frames."""
    column, whole = ColumnsOf(calls), figures.lines

    def share(key: str, title: str, definition: str, time_ps: Callable[[Call], int], whole_ps: int | None) -> Column:
        def value(call: Call) -> float | None:
            return None if whole_ps is None else time_ps(call) / (whole_ps or 1)

        def cell(call: Call) -> Cell:
            usual = (
                cells.share(value(call), WORK_COLOUR)
                if key == "share" and value(call)
                else cells.quiet_share(value(call))
            )
            tip = _("{time}, summed over cores and pipes").format(time=numbers.duration(time_ps(call)))
            return usual._replace(tip=tip) if usual.value else usual

        return column(key, title, Unit.FRACTION, value, definition, cell)

    columns = [
        column(
            "file",
            _("Call"),
            Unit.TEXT,
            lambda call: call.frame and call.frame.file,
            cell=lambda call: _frame_cell(figures, call.frame),
        ),
        column("line", "", Unit.INDEX, lambda call: call.frame and call.frame.line),
        column("depth", _("Depth"), Unit.COUNT, lambda call: call.depth, _("0 is the kernel's entry.")),
        share(
            "share",
            _("Work incl."),
            _("Its share of all work, with what it calls."),
            lambda call: call.inclusive_ps,
            whole.work_ps,
        ),
        share(
            "own_share",
            _("Work"),
            _("Its share of all work, without the calls that are shown under it."),
            lambda call: call.own_ps,
            whole.work_ps,
        ),
        share(
            "wait_share",
            _("Wait"),
            _("Its share of all waiting, with what it calls."),
            lambda call: call.wait_ps,
            whole.wait_ps,
        ),
        column(
            "instructions",
            _("Instr. incl."),
            Unit.COUNT,
            lambda call: call.instructions,
            _("Instructions executed, with what it calls."),
        ),
        column("time_us", "", Unit.US, lambda call: in_us(call.inclusive_ps)),
    ]
    return Table(
        columns,
        ("file", "share", "own_share", "wait_share", "instructions"),
        _("Calls"),
        row_keys=[call.frame for call in calls],
        below=lambda row: calls_table(figures, list(calls[row].callees.values())),
        opens=lambda row: calls[row].calls_any,
    )
