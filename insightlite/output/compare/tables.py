"""A comparison as tables, which the window, the terminal and the report all show."""

from collections.abc import Callable, Sequence
from typing import Any

from insightlite.analysis.board import flows_of, load_spreads
from insightlite.analysis.compare.comparison import Comparison, Step, speedup_of
from insightlite.analysis.compare.doubts import benchmark_pairs
from insightlite.analysis.compare.figures import Change, CounterChange, counter_changes, difference, time_difference
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.roofline import share_of_roof
from insightlite.model.benchmark import Benchmark
from insightlite.model.board import Board
from insightlite.model.fields import Unit
from insightlite.output import board_phrases, cells, numbers
from insightlite.output.compare import phrases as words
from insightlite.output.other_tables import percentile_name
from insightlite.output.phrases import titles_of, without_namespaces
from insightlite.output.rows import Cell, Column, Table
from insightlite.support.i18n import _, listed, pgettext

_LARGEST = 15


def time_change(change_us: float | None) -> Cell:
    return Cell(words.signed_time(change_us), is_muted=not change_us, value=change_us, tone=words.tone_of(change_us))


def _relative(before: float | None, after: float | None) -> Cell:
    share = (after - before) / abs(before) * 100 if before and after is not None else None
    return Cell(words.signed_share(before, after), is_muted=before == after, value=share)


def _time_columns(meaning: str) -> list[Column]:
    return [
        Column(_("Before"), meaning, "µs"),
        Column(_("After"), meaning, "µs"),
        Column(_("Change"), _("After less before."), "µs"),
    ]


def tables_of(comparison: Comparison) -> list[Table]:
    """Those that have rows."""

    def of(
        key: str, title: str, name: str, note: str, beside: str = "", spell: Callable[[Any], str] = numbers.percent
    ) -> Table:
        changes: list[Change] = getattr(comparison, key)
        rows = [
            [
                Cell(words.change_name(c), tip=c.name),
                *(cells.microseconds(side.time_us) for side in (c.before, c.after)),
                # A core that takes longer may only have been given its share of the work.
                time_change(c.change_us)._replace(tone=0) if key == "cores" else time_change(c.change_us),
                Cell(f"{spell(c.before.beside)} → {spell(c.after.beside)}", is_muted=True)
                if beside
                else _relative(c.before.time_us, c.after.time_us),
            ]
            for c in changes
        ]
        last = (
            Column(beside, _("Before → after."))
            if beside
            else Column(_("Relative"), _("The change over the figure before."), "%")
        )
        return Table(key, title, note, [Column(name, ""), *_time_columns(note), last], rows)

    tables = [
        lines_table(comparison),
        of(
            "critical_path",
            pgettext("critical", "Path"),
            _("Pipe"),
            _("The critical path by pipe. These changes add up to the change in duration."),
            _("Share"),
        ),
        of("pipes", _("Pipes"), _("Pipe"), _("Busy time, as a mean over the working cores."), _("Ratio")),
        of("waits", _("Waits"), _("Pipe"), _("Time spent waiting, as a mean over the working cores."), _("Ratio")),
        of("cores", _("Cores"), _("Core"), _("How long each ran.")),
        of(
            "instructions",
            pgettext("names", "Instructions"),
            _("Name"),
            _("Own time of work and waits, summed over cores and pipes."),
            _("Count"),
            numbers.count,
        ),
        of(
            "kernels",
            _("Kernels") if comparison.after.profile.launches else _("By name"),
            _("Name"),
            _("Mean time of a launch."),
            _("Count"),
            numbers.count,
        ),
    ]
    return [table for table in tables if table.rows]


def lines_table(comparison: Comparison) -> Table:
    lines = comparison.lines
    is_timed = bool(lines) and lines[0].change_us is not None

    def name(line: LineChange) -> str:
        place = line.frame.line if line.code and len(comparison.diffs) == 1 else line.frame.short
        return f"{place}  {without_namespaces(line.code)}".strip()

    def figures(line: LineChange) -> list[Cell]:
        if not is_timed:
            counts = line.before.instructions, line.after.instructions
            return [*map(cells.count, counts), _relative(*counts)]
        return [
            cells.microseconds(line.before.time_us),
            cells.microseconds(line.after.time_us),
            time_change(line.change_us),
            time_change(time_difference(line.before.critical_us, line.after.critical_us)),
        ]

    note = words.line_time_explanation() if is_timed else _("Instructions executed, inlined calls included.")
    columns = (
        [*_time_columns(note), Column(_("Critical"), _("The change in its time on the critical path."), "µs")]
        if is_timed
        else [Column(_("Before"), note), Column(_("After"), note), Column(_("Relative"), "", "%")]
    )
    rows = [
        [
            Cell(name(line), tip=f"{line.frame}\n{line.code}", elides_end=True),
            *figures(line),
            Cell(words.edit_text(line), is_muted=True),
        ]
        for line in lines
    ]
    edit = Column(_("Edit"), _("What happened to its text."), is_text=True)
    return Table("lines", _("Lines"), note, [Column(_("Line"), ""), *columns, edit], rows)


def figure_changes(comparison: Comparison) -> list[CounterChange]:
    """Every figure of two on-board runs, or of two benchmarks."""
    before, after = comparison.before.profile.board, comparison.after.profile.board
    if not (before and after):
        return [
            change
            for pair in benchmark_pairs(comparison.before.profile, comparison.after.profile)
            for change in _benchmark_changes(*pair)
        ]
    old, new = _board_figures(before), _board_figures(after)
    derived = [CounterChange(*key, old.get(key), new.get(key)) for key in dict.fromkeys([*old, *new])]
    counters = (
        c._replace(table=board_phrases.table_title(c.table))
        for c in counter_changes(comparison.before, comparison.after)
    )
    return [c for c in (*derived, *counters) if (c.before, c.after) != (None, None)]


def _benchmark_changes(old: Benchmark, new: Benchmark) -> list[CounterChange]:
    shares = sorted({*old.percentiles_us, *new.percentiles_us})
    times = {
        _("Mean"): (old.mean_us, new.mean_us),
        _("Min"): (old.min_us, new.min_us),
        _("Max"): (old.max_us, new.max_us),
    }
    times |= {
        percentile_name(share): (old.percentiles_us.get(share), new.percentiles_us.get(share)) for share in shares
    }
    title = new.name if old.name == new.name else f"{old.name} → {new.name}"
    changes = [CounterChange(title, name, Unit.US, *pair) for name, pair in times.items()]
    return [*changes, CounterChange(title, _("Memory"), Unit.BYTES, old.memory_bytes, new.memory_bytes)]


def _board_figures(board: Board) -> dict[tuple[str, str, Unit], float | None]:
    facts, title = board.facts, _("Basic facts")
    figures: dict[tuple[str, str, Unit], float | None] = {
        (title, _("Duration"), Unit.US): facts.duration_us,
        (title, _("Blocks"), Unit.COUNT): facts.block_dim,
        (title, _("Frequency, MHz"), Unit.UNKNOWN): facts.current_mhz,
    }
    for field in board_phrases.load_fields(board.loads):
        for side, spread in load_spreads(board.loads, field.values).items():
            for name, value in zip((_("Mean"), _("Min"), _("Max")), spread, strict=True):
                figures[
                    _("Load across cores"), f"{field.name}, {board_phrases.side_name(side)}: {name}", field.unit
                ] = value
    units = (Unit.GIB_PER_S, Unit.BYTES, Unit.COUNT, Unit.FRACTION)
    for flow in flows_of(board, None):
        path = (
            board_phrases.path_name(flow.transfer, board_phrases.has_two_vectors(board))
            + " ≈" * flow.transfer.is_estimate
        )
        values = (flow.gib_per_s, flow.moved_bytes, flow.requests, flow.peak_share)
        for name, unit, amount in zip(
            (_("Bandwidth of one block"), _("Bytes of all"), _("Requests of all"), _("Of one core's peak")),
            units,
            values,
            strict=True,
        ):
            figures[_("Memory paths"), f"{path}: {name}", unit] = amount
    for chart in board.rooflines:
        for point in chart.points:
            name = f"{chart.title}, {point.path}"
            figures[_("Roofline"), _("{point}: of its roof").format(point=name), Unit.FRACTION] = share_of_roof(point)
            figures[_("Roofline"), f"{name}: Top/s", Unit.UNKNOWN] = point.tops
            figures[_("Roofline"), f"{name}: op/B", Unit.UNKNOWN] = point.ops_per_byte
    figures.update({(_("Stall reasons"), stall.reason, Unit.COUNT): stall.samples for stall in board.stalls})
    return figures


def board_tables(changes: Sequence[CounterChange]) -> list[Table]:
    """Whether more of a counter is better depends on the kernel, so these changes have no colour."""
    columns = [
        Column(_("Figure"), ""),
        Column(_("Before"), ""),
        Column(_("After"), ""),
        Column(_("Change"), _("After less before.")),
        Column(_("Relative"), _("The change over the figure before."), "%"),
    ]
    tables: dict[str, Table] = {}
    for c in changes:
        change = difference(c.before, c.after)
        sign = "" if not change else "+" if change > 0 else "−"
        amount = numbers.quantity(change and abs(change), c.unit)
        if c.unit is Unit.FRACTION and change is not None:
            amount = _("{points} points").format(points=amount.removesuffix("%")) if change else "0"
        table = tables.setdefault(c.table, Table("figures", c.table, "", columns, []))
        table.rows.append(
            [
                Cell(c.name, tip=c.meaning),
                *(Cell(numbers.quantity(value, c.unit), value=value) for value in (c.before, c.after)),
                Cell(sign + amount, is_muted=not change, value=change),
                _relative(c.before, c.after),
            ]
        )
    moved = [
        [row[0]._replace(text=f"{row[0].text} ({title})"), *row[1:]]
        for title, table in tables.items()
        for row in table.rows
        if row[-1].value
    ]
    # By the ratio, up or down. A figure that starts from next to nothing would lead otherwise, so shares must move too.
    moved = [row for row in moved if "%" not in row[1].text or abs(row[3].value or 0) >= 0.05]
    moved.sort(key=lambda row: -abs(row[3].value or 0) / max(abs(row[1].value or 0), abs(row[2].value or 0)))
    largest = (
        [Table("figures", _("Largest changes"), "", columns, moved[:_LARGEST])] if len(moved) > 2 * _LARGEST else []
    )
    return [*list(tables.values())[:1], *largest, *list(tables.values())[1:]]


def series_table(steps: Sequence[Step], threshold: float) -> Table:
    rows = []
    for step, title in zip(steps, titles_of([step.run for step in steps]), strict=True):
        speedup, change_us = speedup_of(step.first_us, step.duration_us), difference(step.previous_us, step.duration_us)
        marks = (
            [_("REGRESSION")] * step.is_regression(threshold)
            + [_("not comparable")] * bool(step.doubts)
            + [_("FAILED")] * bool(step.failure)
        )
        rows.append(
            [
                Cell(title, tip=str(step.run.shown())),
                cells.microseconds(step.duration_us),
                time_change(change_us),
                _relative(step.previous_us, step.duration_us),
                Cell(f"{speedup:.2f}×" if speedup else numbers.MISSING, value=speedup),
                Cell(
                    listed(marks),
                    tip="\n".join(step.doubts) or step.failure,
                    is_bold=True,
                    tone=int(step.is_regression(threshold)),
                ),
                Cell(step.bound or numbers.MISSING),
                Cell(listed(step.problems)),
            ]
        )
    columns = [
        Column(_("Run"), ""),
        Column(_("Duration"), "", "µs"),
        Column(_("Change"), _("Against the run before."), "µs"),
        Column(_("Relative"), _("Against the run before."), "%"),
        Column(_("Speed-up"), _("Against the first run.")),
        Column("", "", is_text=True),
        Column(_("Bound"), _("The pipe that bounds it."), is_text=True),
        Column(_("Problems"), "", is_text=True),
    ]
    note = _(
        "Change is against the run before, and speed-up against the first. A regression is over {share:g}% slower."
    )
    return Table("series", _("Series"), note.format(share=threshold * 100), columns, rows)
