"""The levels of the summary tree: whole kernel, cores, pipes, instruction names."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from insightlite.analysis.figures import Figures
from insightlite.analysis.pipes import CoreFigures, PipeFigures
from insightlite.model.profile import Events
from insightlite.output import cells, numbers
from insightlite.output.palette import pipe_colour
from insightlite.output.rows import Cell, Column, Rows
from insightlite.readers.input.folder import natural_key
from insightlite.support.i18n import _

NAME, RATIO, BUSY, WAIT, IDLE, INSTRUCTIONS = range(6)
_ANY_PIPE = "#8A94A3"
ROOT_KEY, ALL_CORES_KEY = "root", "all cores"


def columns(has_pipes: bool = True) -> list[Column]:
    return [
        Column(_("Core / pipe") if has_pipes else _("Group / lane"), _("A lane opens to the names on it.")),
        Column(_("Ratio"), _("Busy time over the core's span."), "%"),
        Column(_("Busy"), _("Time with work running, overlaps counted once. For a core: on any of its pipes."), "µs"),
        Column(
            _("Wait"), _("Time blocked on a flag with no work running. A name's includes the time under work."), "µs"
        ),
        Column(_("Idle"), _("The rest of the core's span."), "µs"),
        Column(_("Instr.") if has_pipes else _("Count"), _("Work, waits and synchronisation.")),
    ]


class Line(NamedTuple):
    """One row. A figure that does not apply to its level is None, and its cell is left empty."""

    key: Hashable
    name: str
    ratio: float | None
    busy_ps: int | None
    wait_ps: int | None
    idle_ps: int | None
    instructions: int
    pipe: str = ""  # none for a core, whose ratio is of any pipe
    below: Any = None
    lanes: tuple[int, ...] = ()
    tier: int = 1
    tip: str = ""


class SummaryRows(Rows):
    def __init__(self, figures: Figures, lines: list[Line], is_bold: bool = False) -> None:
        self._figures, self.lines, self._is_bold = figures, lines, is_bold

    @staticmethod
    def top(figures: Figures, title: str) -> "SummaryRows":
        summary = figures.summary
        cores = summary.working_cores or summary.cores
        busy_ps, span_ps = sum(core.busy_ps for core in cores), sum(core.span_ps for core in cores)
        times = (busy_ps / span_ps if span_ps else None, busy_ps, None, span_ps - busy_ps)
        tip = _("Times are summed over the working cores. Stubs are left out.")
        title = _("{title}, summed").format(title=title) if len(cores) > 1 else title
        line = Line(ROOT_KEY, title, *times, summary.instructions, below=summary.cores or None, tip=tip)
        return SummaryRows(figures, [line], is_bold=True)

    def __len__(self) -> int:
        return len(self.lines)

    def key(self, row: int) -> Hashable:
        return self.lines[row].key

    def tiers(self) -> Sequence[int]:
        return [line.tier for line in self.lines]

    def sort_keys(self, column: int) -> Sequence[Any]:
        if column == NAME:
            return [natural_key(line.name) for line in self.lines]
        return [_figure(line, column) or 0 for line in self.lines]

    def cell(self, row: int, column: int) -> Cell:
        line = self.lines[row]
        is_stub = line.tier > 1
        if column == NAME:
            return Cell(line.name, tip=line.tip, is_bold=self._is_bold, is_muted=is_stub)
        value = _figure(line, column)
        if value is None:
            return Cell("")
        if column == RATIO:
            return cells.share(value, pipe_colour(line.pipe) if line.pipe else _ANY_PIPE)._replace(is_muted=is_stub)
        if column in (WAIT, IDLE) and self._figures.profile.lacks_waits:
            value = None
        cell = cells.count(value) if column == INSTRUCTIONS else cells.duration(value)
        return cell._replace(is_muted=is_stub or not value)

    def has_children(self, row: int) -> bool:
        return self.lines[row].below is not None

    def children(self, row: int) -> Rows:
        below = self.lines[row].below
        if isinstance(below, PipeFigures):
            return SummaryRows(self._figures, self._names(below))
        if isinstance(below[0], PipeFigures):
            return SummaryRows(self._figures, [_pipe_line(pipe) for pipe in below])
        return SummaryRows(self._figures, [*self._all_cores(), *map(_core_line, below)])

    def _all_cores(self) -> list[Line]:
        summary = self._figures.summary
        cores = summary.working_cores
        if len(cores) < 2 or self._figures.profile.events is Events.OTHER:
            return []
        name = _("Pipes of {count} cores").format(count=len(cores))
        tip = _("Each pipe, summed over the working cores.")
        instructions = sum(core.instructions for core in cores)
        return [Line(ALL_CORES_KEY, name, None, None, None, None, instructions, "", summary.pipes, (), 0, tip)]

    def _names(self, pipe: PipeFigures) -> list[Line]:
        totals, names = (self._figures.names_of_lanes(pipe.lanes), self._figures.attribution.timeline.sites.names)
        rows = zip(
            *(c.tolist() for c in (totals.key, totals.time_ps, totals.wait_ps, totals.instructions)), strict=True
        )
        return [
            Line(name, names[name], busy / pipe.span_ps if pipe.span_ps else None, busy, wait, None, count, pipe.name)
            for name, busy, wait, count in rows
        ]


def _figure(line: Line, column: int) -> float | None:
    return (None, line.ratio, line.busy_ps, line.wait_ps, line.idle_ps, line.instructions)[column]


def _pipe_line(pipe: PipeFigures) -> Line:
    times = (pipe.busy_ps, pipe.wait_ps, pipe.idle_ps)
    below = pipe if pipe.instructions else None
    return Line(pipe.name, pipe.name, pipe.ratio, *times, pipe.instructions, pipe.name, below, pipe.lanes)


def _core_line(core: CoreFigures) -> Line:
    tip = _("{core}: ran start-up code only, for {span}") if core.is_stub else _("{core}: span {span}")
    return Line(
        key=core.group,
        name=core.name,
        ratio=core.busy_ps / core.span_ps if core.span_ps else None,
        busy_ps=core.busy_ps,
        wait_ps=None,
        idle_ps=core.span_ps - core.busy_ps,
        instructions=core.instructions,
        below=core.pipes,
        lanes=core.pipes[0].lanes,
        tier=2 if core.is_stub else 1,
        tip=tip.format(core=core.name, span=numbers.duration(core.span_ps)),
    )
