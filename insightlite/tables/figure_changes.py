"""Every figure of two on-board runs, or of two benchmarks, with its change."""

from collections.abc import Sequence

from insightlite.analysis.board.counters import flows_of, load_spreads
from insightlite.analysis.board.roofline import share_of_roof
from insightlite.analysis.compare.comparability import benchmark_pairs
from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.compare.figures import CounterChange, counter_changes, difference
from insightlite.model.benchmark import Benchmark
from insightlite.model.board import Board
from insightlite.model.fields import Unit
from insightlite.support.i18n import _
from insightlite.tables.benchmarks import percentile_name
from insightlite.tables.changes import relative_column
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import board_phrases, numbers
from insightlite.wording import compare_phrases as words

_LARGEST = 15
_SHARE_MOVED = 0.05


def figure_changes(comparison: Comparison, with_repeats: bool = False) -> list[CounterChange]:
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
        for c in counter_changes(comparison.before, comparison.after, with_repeats)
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
        path = board_phrases.path_name(flow.transfer, board_phrases.has_two_vectors(board))
        path += " ≈" if flow.transfer.is_estimate else ""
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


def figures_table(changes: Sequence[CounterChange], title: str = "") -> Table:
    """Whether more of a counter is better depends on the kernel, so these changes have no colour."""
    column = ColumnsOf(changes)
    before, after = [change.before for change in changes], [change.after for change in changes]

    def side(key: str, title: str, values: list[float | None]) -> Column:
        return Column(
            key,
            title,
            Unit.UNKNOWN,
            values,
            cell=lambda row: Cell(numbers.quantity(values[row], changes[row].unit), value=values[row]),
        )

    def change_cell(each: CounterChange) -> Cell:
        change = difference(each.before, each.after)
        amount = numbers.quantity(change and abs(change), each.unit)
        if each.unit is Unit.FRACTION and change is not None:
            amount = _("{points} points").format(points=f"{abs(change) * 100:.1f}") if change else "0"
        return Cell(words.sign_of(change) + amount, is_muted=not change, value=change)

    columns = [
        column("table", "", Unit.TEXT, lambda change: change.table),
        column(
            "name",
            _("Figure"),
            Unit.TEXT,
            lambda change: change.name,
            cell=lambda change: Cell(change.name, tip=change.meaning),
        ),
        column("unit", "", Unit.TEXT, lambda change: change.unit.value),
        side("before", _("Before"), before),
        side("after", _("After"), after),
        column(
            "change",
            _("Change"),
            Unit.UNKNOWN,
            lambda c: difference(c.before, c.after),
            _("After less before."),
            change_cell,
        ),
        relative_column(before, after),
    ]
    return Table(columns, ("name", "before", "after", "change", "relative"), title)


def figure_tables(changes: Sequence[CounterChange]) -> list[Table]:
    """One for each of the details' tables. If many figures moved, those that moved most follow the first."""
    by_title: dict[str, list[CounterChange]] = {}
    for change in changes:
        by_title.setdefault(change.table, []).append(change)
    tables = [figures_table(its_changes, title) for title, its_changes in by_title.items()]
    moved = sorted(filter(_movement, changes), key=lambda change: -_movement(change))
    if len(moved) > 2 * _LARGEST:
        named = [change._replace(name=f"{change.name} ({change.table})") for change in moved[:_LARGEST]]
        tables.insert(1, figures_table(named, _("Largest changes")))
    return tables


def _movement(change: CounterChange) -> float:
    """By the ratio, up or down. A share that starts from next to nothing would lead, so it must move by points too."""
    if not change.before or change.after is None:
        return 0
    distance = abs(change.after - change.before)
    if change.unit is Unit.FRACTION and distance < _SHARE_MOVED:
        return 0
    return distance / max(abs(change.before), abs(change.after))
