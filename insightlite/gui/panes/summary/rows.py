"""The summary tree of a trace: each side, then every core; their pipes; and the instruction names on each."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.pipe_use import PipeUse, of_side, of_traced_pipe
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.timeline.pipes import CoreFigures, PipeFigures, SideFigures
from insightlite.model.fields import known
from insightlite.model.profile import Events
from insightlite.model.timeline import in_us
from insightlite.readers.files.folder import natural_key
from insightlite.support.i18n import _, ngettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell, TreeLevel
from insightlite.tables.pipes import OF_A_TRACE, pipes_table, side_title
from insightlite.wording import numbers
from insightlite.wording.palette import pipe_colour

NAME, RATIO, BUSY, WAIT = range(4)
_SIDES, _CORES, _STUBS = range(3)  # tiers


class Node(NamedTuple):
    key: Hashable
    figures: PipeUse
    blank: tuple[str, ...] = ()  # the columns that do not apply to its level
    pipe: str = ""
    below: PipeFigures | list[PipeFigures] | list[CoreFigures] | SideFigures | None = None
    lanes: tuple[int, ...] = ()
    tier: int = _CORES
    tip: str = ""


class SummaryRows(TreeLevel):
    def __init__(self, figures: SelectionFigures, nodes: list[Node]) -> None:
        self._figures, self.nodes = figures, nodes
        self.table = pipes_table([node.figures for node in nodes])

    @staticmethod
    def top(figures: SelectionFigures) -> "SummaryRows":
        summary, are_cores = figures.summary, figures.profile.events is not Events.OTHER
        nodes = [_side(side) for side in summary.sides if are_cores and len(side.cores) > 1]
        alone = {side.cores[0].group for side in summary.sides if are_cores and len(side.cores) == 1}
        stubs = [core for core in summary.cores if core.is_stub and summary.working_cores]
        listed = summary.working_cores or summary.cores
        nodes += [_core(core)._replace(tier=_SIDES) if core.group in alone else _core(core) for core in listed]
        if stubs:
            title = PipeUse(ngettext("{count} stub", "{count} stubs", len(stubs)).format(count=len(stubs)))
            tip = _("They ran start-up code only, and are in no mean and no ranking.")
            nodes.append(Node("stubs", title, OF_A_TRACE[1:], below=stubs, tier=_STUBS, tip=tip))
        return SummaryRows(figures, nodes)

    def opened_at_first(self) -> list[tuple[Hashable, ...]]:
        sides = [node for node in self.nodes if node.tier == _SIDES]
        return [(node.key,) for node in sides or sorted(self.nodes, key=lambda node: -(node.figures.busy_us or 0))[:1]]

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
            cell = cell._replace(tip=node.tip, is_bold=node.tier == _SIDES)
        elif column == RATIO and node.pipe:
            cell = cell._replace(colour=pipe_colour(node.pipe))
        return cell._replace(is_muted=True) if node.tier == _STUBS else cell

    def has_children(self, row: int) -> bool:
        return self.nodes[row].below is not None

    def children(self, row: int) -> TreeLevel:
        below = self.nodes[row].below
        if isinstance(below, PipeFigures):
            return SummaryRows(self._figures, self._names(below))
        if isinstance(below, SideFigures):
            means = zip(below.pipes, of_side(below), strict=True)
            return SummaryRows(self._figures, [_pipe(pipe)._replace(figures=mean) for pipe, mean in means])
        nodes = [_pipe(each) if isinstance(each, PipeFigures) else _core(each) for each in below or ()]
        return SummaryRows(self._figures, nodes)

    def _names(self, pipe: PipeFigures) -> list[Node]:
        totals, names = self._figures.names_of_lanes(pipe.lanes), self._figures.attribution.timeline.sites.names
        columns = (column.tolist() for column in (totals.key, totals.instructions, totals.time_ps, totals.wait_ps))
        nodes = []
        for name, count, busy_ps, wait_ps in zip(*columns, strict=True):
            ratio = busy_ps / pipe.span_ps if pipe.span_ps else None
            cores = len(pipe.lanes)
            use = PipeUse(
                names[name], count / cores, in_us(busy_ps / cores), in_us(known(wait_ps / cores)), ratio=ratio
            )
            nodes.append(Node(name, use, ("idle_us",), pipe.name))
        return nodes


def _side(side: SideFigures) -> Node:
    tip = _("Means over the working cores of this kind.")
    return Node(side.name or "cores", PipeUse(side_title(side)), OF_A_TRACE[1:], below=side, tier=_SIDES, tip=tip)


def _pipe(pipe: PipeFigures) -> Node:
    return Node(
        pipe.name, of_traced_pipe(pipe), pipe=pipe.name, below=pipe if pipe.instructions else None, lanes=pipe.lanes
    )


def _core(core: CoreFigures) -> Node:
    tip = _("{core}: ran start-up code only, for {span}") if core.is_stub else _("{core}: span {span}")
    return Node(
        core.group,
        PipeUse(core.name, core.instructions, in_us(core.busy_ps), idle_us=in_us(core.span_ps - core.busy_ps)),
        ("wait_us", "ratio"),  # over any pipe it is near 100%, which says nothing
        below=core.pipes,
        lanes=core.pipes[0].lanes,
        tier=_STUBS if core.is_stub else _CORES,
        tip=tip.format(core=core.name, span=numbers.duration(core.span_ps)),
    )
