"""The gutter's columns: their figures, and what each means."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.analysis.what_if.line_gains import Gain
from insightlite.model.code import Frame
from insightlite.model.fields import Field, known
from insightlite.support.i18n import N_, _
from insightlite.tables.what_if import at_2x_explanation, if_free_explanation
from insightlite.wording import numbers, phrases

_SHORT_TITLES = {
    "Process Bytes": N_("Bytes"),
    "L2Cache Hit Rate": N_("L2 hits"),
    "GPR Count": N_("Regs"),
    "Stall Sampling(All Samples)": N_("Samples"),
    "Stall Sampling(Not Issue)": N_("Stalled"),
}
_NO_BAR, _FAINT, _STRONG = 0.0, 0.3, 0.9


class Coverage(Enum):
    USUAL = auto()  # the vendor's inclusive sums beside own time
    OWN = auto()  # without the lines that it calls
    INCLUSIVE = auto()
    GAINS = auto()  # predicted
    ADDRESSES = auto()  # of a program listing, in which nothing is inclusive


class GutterColumn(NamedTuple):
    title: str
    definition: str
    text: Callable[[LineCost], str]
    value: Callable[[LineCost], float | None]
    opacity: float = _NO_BAR  # heat is for what is worth changing, and a count is written muted
    is_split: bool = False  # its bar shows each pipe's part, and the waiting
    full: float | None = None  # the value that fills the bar; None is the largest in the file
    is_predicted: bool = False


def gutter_columns(costs: LineCosts, scope: Coverage) -> list[GutterColumn]:
    scope = Coverage.USUAL if costs.table else scope
    cycles, instructions = _own_counts() if scope in (Coverage.OWN, Coverage.ADDRESSES) else _inclusive_counts()
    if costs.table and costs.table.cycles is None:
        row_of = {frame: row for row, frame in enumerate(costs.table.lines)}
        return [instructions._replace(opacity=_STRONG), *(_extra(field, row_of) for field in costs.table.number_extras)]
    columns = [cycles] if scope is Coverage.USUAL and not costs.table else [cycles, instructions]
    if scope is Coverage.INCLUSIVE:
        columns.append(
            _share(
                _("Work incl."),
                _("Its share of all work, with the lines that it calls."),
                "inclusive_time_ps",
                costs.work_ps,
            )
        )
    else:
        columns.append(_own_time(costs))
    if costs.path_ps:
        figure = "inclusive_critical_ps" if scope is Coverage.INCLUSIVE else "critical_ps"
        title, opacity = (_("Critical incl."), _NO_BAR) if scope is Coverage.INCLUSIVE else (_("Critical"), _STRONG)
        columns.append(_share(title, phrases.critical_explanation(), figure, costs.path_ps)._replace(opacity=opacity))
    return columns


def gain_columns(gains: list[Gain]) -> list[GutterColumn]:
    """As shares of the whole run, whatever is selected."""
    by_frame = {gain.frame: gain for gain in gains}

    def column(title: str, definition: str, figure: Callable[[Gain], int | None]) -> GutterColumn:
        def share(line: LineCost) -> float | None:
            gain = by_frame.get(line.frame)
            time_ps = figure(gain) if gain else 0
            return time_ps / gain.span_ps if gain and time_ps else time_ps

        def text(line: LineCost) -> str:
            return "" if share(line) == 0 else numbers.percent(share(line))

        return GutterColumn(title, definition, text, share, 0.55, full=1, is_predicted=True)

    return [
        column(_("Gain at 2×"), at_2x_explanation(), lambda gain: gain.at_2x_ps),
        column(_("Gain if free"), if_free_explanation(), lambda gain: gain.if_free_ps),
    ]


def _inclusive_counts() -> tuple[GutterColumn, GutterColumn]:
    cycles = _(
        "Inclusive: the summed cycles of all instructions with this line in their stack, waits included. Overlaps "
        "and cores each count, so it can exceed the run. ≈ is counted from the trace, which draws flags as one cycle; "
        "≥ reached the limit of the profile's table."
    )
    executed = _("Instructions executed with this line in their stack.")
    return (
        GutterColumn(_("Cycles incl."), cycles, phrases.line_cycles, lambda line: line.cycles),
        GutterColumn(
            _("Instr. incl."), executed, lambda line: numbers.count(line.instructions), lambda line: line.instructions
        ),
    )


def _own_counts() -> tuple[GutterColumn, GutterColumn]:
    def cycles(line: LineCost) -> str:
        if not line.own_instructions:
            return ""
        return numbers.MISSING if line.own_cycles is None else "≈" + numbers.count(line.own_cycles)

    def executed(line: LineCost) -> str:
        return numbers.count(line.own_instructions) if line.own_instructions else ""

    return (
        GutterColumn(
            _("Cycles"),
            _("Summed cycles of this line's own instructions, from the trace."),
            cycles,
            lambda x: x.own_cycles,
        ),
        GutterColumn(
            _("Instr."), _("The instructions whose user line this is."), executed, lambda x: x.own_instructions
        ),
    )


def _own_time(costs: LineCosts) -> GutterColumn:
    def text(line: LineCost) -> str:
        if line.time_ps or line.time_ps is None:
            return phrases.line_share(costs, line)
        return _("waits") if line.wait_ps or line.barrier_cycles else ""

    definition = _(
        "This line's own share of all work: overlaps count once; waits and the lines it calls do not count. "
        "The bar has each pipe's colour, and goes on in grey for waiting."
    )
    return GutterColumn(_("Work"), definition, text, lambda line: (line.time_ps or 0) + (line.wait_ps or 0), 0.55, True)


def _share(title: str, definition: str, figure: str, whole_ps: int) -> GutterColumn:
    def value(line: LineCost) -> int:
        return int(getattr(line, figure))

    return GutterColumn(
        title,
        definition,
        lambda line: numbers.percent(value(line) / whole_ps) if value(line) else "",
        value,
        full=whole_ps,
    )


def _extra(field: Field, row_of: dict[Frame, int]) -> GutterColumn:
    return GutterColumn(
        _(_SHORT_TITLES[field.name]) if field.name in _SHORT_TITLES else field.name,
        f"{field.name}\n{field.meaning}",
        lambda line: numbers.quantity(field.values[row_of[line.frame]], field.unit),
        lambda line: known(field.values[row_of[line.frame]]),
        _FAINT,
    )
