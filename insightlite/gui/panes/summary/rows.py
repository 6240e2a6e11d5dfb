"""The summary tree of a trace: the whole kernel, its cores, their pipes, and the instruction names on each."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.pipe_use import PipeUse, of_traced_pipe
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.timeline.pipes import CoreFigures, PipeFigures
from insightlite.model.fields import known
from insightlite.model.profile import Events
from insightlite.model.timeline import in_us
from insightlite.readers.files.folder import natural_key
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell, TreeLevel
from insightlite.tables.pipes import OF_A_TRACE, pipes_table
from insightlite.wording import numbers
from insightlite.wording.palette import pipe_colour

NAME, RATIO, BUSY, WAIT = range(4)
ROOT_KEY, ALL_CORES_KEY = "root", "all cores"
_ANY_PIPE = "#8A94A3"
_STUBS = 2  # their tier


class Node(NamedTuple):
    key: Hashable
    figures: PipeUse
    blank: tuple[str, ...] = ()  # the columns that do not apply to its level
    pipe: str = ""  # none for a core, whose ratio is of any pipe
    below: PipeFigures | list[PipeFigures] | list[CoreFigures] | None = None
    lanes: tuple[int, ...] = ()
    tier: int = 1
    tip: str = ""


class SummaryRows(TreeLevel):
    def __init__(self, figures: SelectionFigures, nodes: list[Node]) -> None:
        self._figures, self.nodes = figures, nodes
        self.table = pipes_table([node.figures for node in nodes])

    @staticmethod
    def top(figures: SelectionFigures, title: str) -> "SummaryRows":
        summary = figures.summary
        cores = summary.working_cores or summary.cores
        title = _("{title}, summed").format(title=title) if len(cores) > 1 else title
        whole = _of_cores(title, summary.instructions, cores)
        tip = _("Times are summed over the working cores. Stubs are left out.")
        return SummaryRows(figures, [Node(ROOT_KEY, whole, ("wait_us",), below=summary.cores or None, tip=tip)])

    def __len__(self) -> int:
        return len(self.nodes)

    def key(self, row: int) -> Hashable:
        return self.nodes[row].key

    def tiers(self) -> Sequence[int]:
        return [node.tier for node in self.nodes]

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        if column == NAME:
            return [natural_key(node.figures.name) for node in self.nodes]
        return np.nan_to_num(self.table.sort_keys(column))

    def cell(self, row: int, column: int) -> Cell:
        node = self.nodes[row]
        cell = cells.EMPTY if OF_A_TRACE[column] in node.blank else self.table.cell(row, column)
        if column == NAME:
            cell = cell._replace(tip=node.tip, is_bold=node.key == ROOT_KEY)
        elif column == RATIO:
            cell = cell._replace(colour=pipe_colour(node.pipe) if node.pipe else _ANY_PIPE)
        return cell._replace(is_muted=True) if node.tier == _STUBS else cell

    def has_children(self, row: int) -> bool:
        return self.nodes[row].below is not None

    def children(self, row: int) -> TreeLevel:
        below = self.nodes[row].below
        if isinstance(below, PipeFigures):
            return SummaryRows(self._figures, self._names(below))
        nodes = [_pipe(each) if isinstance(each, PipeFigures) else _core(each) for each in below or ()]
        return SummaryRows(self._figures, self._all_cores() + nodes if self.key(row) == ROOT_KEY else nodes)

    def _all_cores(self) -> list[Node]:
        summary = self._figures.summary
        cores = summary.working_cores
        if len(cores) < 2 or self._figures.profile.events is Events.OTHER:
            return []
        count = PipeUse(_("Pipes of {count} cores").format(count=len(cores)), sum(core.instructions for core in cores))
        tip = _("Each pipe, summed over the working cores.")
        return [Node(ALL_CORES_KEY, count, OF_A_TRACE[1:-1], below=summary.pipes, tier=0, tip=tip)]

    def _names(self, pipe: PipeFigures) -> list[Node]:
        totals, names = self._figures.names_of_lanes(pipe.lanes), self._figures.attribution.timeline.sites.names
        columns = (column.tolist() for column in (totals.key, totals.instructions, totals.time_ps, totals.wait_ps))
        nodes = []
        for name, count, busy_ps, wait_ps in zip(*columns, strict=True):
            ratio = busy_ps / pipe.span_ps if pipe.span_ps else None
            use = PipeUse(names[name], count, in_us(busy_ps), in_us(known(wait_ps)), ratio=ratio)
            nodes.append(Node(name, use, ("idle_us",), pipe.name))
        return nodes


def _of_cores(name: str, instructions: int, cores: list[CoreFigures]) -> PipeUse:
    busy_ps, span_ps = sum(core.busy_ps for core in cores), sum(core.span_ps for core in cores)
    ratio = busy_ps / span_ps if span_ps else None
    return PipeUse(name, instructions, in_us(busy_ps), idle_us=in_us(span_ps - busy_ps), ratio=ratio)


def _pipe(pipe: PipeFigures) -> Node:
    return Node(
        pipe.name, of_traced_pipe(pipe), pipe=pipe.name, below=pipe if pipe.instructions else None, lanes=pipe.lanes
    )


def _core(core: CoreFigures) -> Node:
    tip = _("{core}: ran start-up code only, for {span}") if core.is_stub else _("{core}: span {span}")
    return Node(
        core.group,
        _of_cores(core.name, core.instructions, [core]),
        ("wait_us",),
        below=core.pipes,
        lanes=core.pipes[0].lanes,
        tier=_STUBS if core.is_stub else 1,
        tip=tip.format(core=core.name, span=numbers.duration(core.span_ps)),
    )
