"""The figures behind the findings, of one core: its copies, vector instructions, overlap and tile loop."""

from collections.abc import Callable

import numpy as np

from insightlite.analysis.dependencies.audit import SAMPLES_PER_SITE, Audit, CoreAudit
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.fields import Unit
from insightlite.model.timeline import PS_PER_US, in_us
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import numbers, phrases
from insightlite.wording.pipeline_phrases import loop_text

_ODD_TILES_LISTED = 500

# Its key, title, unit and definition, and how to get it from an entry.
_Figure = tuple[str, str, Unit, str, Callable[[Audit], float | None]]


def copies_table(facts: TraceFacts, audit: CoreAudit) -> Table:
    figures: list[_Figure] = [
        ("bytes", _("Bytes"), Unit.BYTES, _("Of one copy, on average."), lambda entry: entry.bytes_per_copy),
        ("gib_per_s", _("GiB/s"), Unit.UNKNOWN, _("Bytes over the copies' own time."), lambda entry: entry.gib_per_s),
        (
            "aligned_share",
            _("Aligned"),
            Unit.FRACTION,
            _("The copies whose GM address and rows are multiples of 512 B."),
            lambda entry: entry.aligned_share,
        ),
    ]
    return _operands_table(facts, audit.group, audit.copies, figures, _("Copies"))


def vectors_table(facts: TraceFacts, audit: CoreAudit) -> Table:
    figures: list[_Figure] = [
        (
            "lane_use",
            _("Lanes"),
            Unit.FRACTION,
            _("The vector lanes that the mask leaves on."),
            lambda entry: entry.lane_use,
        ),
        ("repeats", _("Repeats"), Unit.UNKNOWN, _("Of 256 B each, in one instruction."), lambda entry: entry.repeats),
        (
            "bank_ways",
            _("Bank ways"),
            Unit.UNKNOWN,
            _("The most blocks of one repeat in one UB bank group. Two aligned sources give 2."),
            lambda entry: entry.bank_ways,
        ),
    ]
    return _operands_table(facts, audit.group, audit.vectors, figures, _("Vector"))


def _operands_table(facts: TraceFacts, group: int, entries: list[Audit], figures: list[_Figure], title: str) -> Table:
    column, attribution = ColumnsOf(entries), facts.attribution
    frames = [None if entry.place.line == NO_LINE else attribution.frames[entry.place.line] for entry in entries]
    critical_ps = np.array([facts.critical_ps(entry.sites) for entry in entries])

    def name_cell(row: int) -> Cell:
        entry, frame = entries[row], frames[row]
        place = frame.short if frame else phrases.site_address(facts.timeline, entry.place.site)
        short = f":{frame.line}" if frame and len(attribution.user_files) == 1 else place
        code = facts.profile.code.line(frame) if frame else ""
        return Cell(f"{short}  {entry.name}", tip=f"{place}  {code}\n{entry.name}, {entry.pipe}", elides_end=True)

    def sampled(key: str, title: str, unit: Unit, definition: str, value: Callable[[Audit], float | None]) -> Column:
        def cell(entry: Audit) -> Cell:
            usual = cells.of_unit(value(entry), unit)
            if usual.value and unit is Unit.UNKNOWN:
                usual = usual._replace(text=numbers.short(usual.value))
            return cells.marked("≈", usual) if entry.is_sampled else usual

        return column(key, title, unit, value, definition, cell)

    columns = [
        column("core", "", Unit.TEXT, lambda entry: facts.timeline.groups[group].name),
        column("pipe", "", Unit.TEXT, lambda entry: entry.pipe),
        Column("name", _("Line"), Unit.TEXT, [entry.name for entry in entries], cell=name_cell),
        Column("file", "", Unit.TEXT, [frame and frame.file for frame in frames]),
        Column("line", "", Unit.INDEX, [frame and frame.line for frame in frames]),
        column("address", "", Unit.ADDRESS, lambda entry: facts.timeline.sites.address[entry.sites[0]]),
        column(
            "instructions",
            _("Count"),
            Unit.COUNT,
            lambda entry: entry.instructions,
            _("Instructions executed on this core."),
        ),
        column("time_us", "", Unit.US, lambda entry: in_us(entry.time_ps)),
        Column("critical_us", "", Unit.US, critical_ps / PS_PER_US),
        Column(
            "critical_share",
            _("Critical"),
            Unit.FRACTION,
            critical_ps / (facts.span_ps or 1),
            _("Its share of the critical path. What is hidden behind the bound costs nothing."),
            lambda row: cells.share(facts.share(critical_ps[row])),
        ),
        *(sampled(*figure) for figure in figures),
        column("estimate", "", Unit.FLAG, lambda entry: entry.is_sampled),
    ]
    note = "" if entries else _("This core has no such instructions, or the trace lacks their operands.")
    if any(entry.is_sampled for entry in entries):
        note = _("≈ is from {count} executions of each instruction.").format(count=SAMPLES_PER_SITE)
    return Table(columns, ("name", "critical_share", "instructions", *(figure[0] for figure in figures)), title, note)


def overlaps_table(facts: TraceFacts, audit: CoreAudit) -> Table:
    column, lanes = ColumnsOf(audit.overlaps), facts.timeline.lanes
    columns = [
        column("core", "", Unit.TEXT, lambda pair: facts.timeline.groups[audit.group].name),
        column(
            "pipe",
            _("Pipes"),
            Unit.TEXT,
            lambda pair: lanes[pair.second].name,
            cell=lambda pair: Cell(_("{} behind {}").format(lanes[pair.second].name, lanes[pair.first].name)),
        ),
        column("behind", "", Unit.TEXT, lambda pair: lanes[pair.first].name),
        column(
            "share",
            _("Hidden"),
            Unit.FRACTION,
            lambda pair: pair.share,
            _("How much of the less busy pipe's work runs while the busier one works too."),
            lambda pair: cells.share(pair.share),
        ),
        column("time_us", _("Together"), Unit.US, lambda pair: in_us(pair.time_ps), _("The time in which both work.")),
    ]
    return Table(columns, ("pipe", "share", "time_us"), _("Overlap"))


def tile_loop_table(facts: TraceFacts, audit: CoreAudit) -> Table:
    """The row keys are the parts' ranges."""
    parts: dict[tuple[str, str], tuple[int, int]] = {}  # by key and title
    if loop := audit.loop:
        ends = loop.ends_ps.tolist()
        parts["prologue", _("Prologue and first tile")] = ends[0] - loop.prologue_ps, ends[0]
        parts["steady", _("Steady state")] = ends[0], ends[-1]
        parts["drain", _("Drain")] = ends[-1], ends[-1] + loop.drain_ps
        for tile in loop.odd_tiles[:_ODD_TILES_LISTED]:
            parts[f"tile {tile + 1}", _("Odd tile {number}").format(number=tile + 1)] = ends[tile - 1], ends[tile]
    ranges, names = list(parts.values()), list(parts)
    column = ColumnsOf(ranges)
    columns = [
        ColumnsOf(names)("part", _("Part"), Unit.TEXT, lambda name: name[0], cell=lambda name: Cell(name[1])),
        column("start_us", "", Unit.US, lambda part: facts.timeline.file_time_us(part[0])),
        column(
            "time_us",
            _("Time"),
            Unit.US,
            lambda part: in_us(part[1] - part[0]),
            _("A click selects it in the timeline."),
        ),
    ]
    note = loop_text(facts.timeline, loop) if loop else _("No copy or computation repeats three times.")
    return Table(columns, ("part", "time_us"), _("Tile loop"), note, row_keys=ranges)
