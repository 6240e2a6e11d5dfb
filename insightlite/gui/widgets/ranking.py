"""Rankings of a selection: by user line, by instruction name and by address."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.attribution import NO_LINE
from insightlite.analysis.figures import Figures
from insightlite.analysis.tally import Totals
from insightlite.model.code import Frame
from insightlite.output import cells, phrases
from insightlite.output.rows import Cell, Column, Rows
from insightlite.support.i18n import _

NAME, TIME, CRITICAL, WAIT, COUNT, TOTAL, MEAN, MAX = range(8)


def ranking_columns(first_title: str) -> list[Column]:
    return [
        Column(first_title, ""),
        Column(_("Work"), _("Line time: its share of all work. Overlaps count once, and waits do not count."), "%"),
        Column(_("Crit."), phrases.critical_explanation(), "%"),
        Column(_("Wait"), _("Its share of all waiting."), "%"),
        Column(_("Count"), _("Instructions executed.")),
        Column(_("Total"), _("Summed durations, waits included. Overlapping instructions each count in full."), "µs"),
        Column(_("Mean"), _("Total over count."), "µs"),
        Column(_("Max"), _("The longest execution."), "µs"),
    ]


class Ranking(Rows):
    def __init__(self, figures: Figures, totals: Totals) -> None:
        self.figures, self.totals = figures, totals

    def __len__(self) -> int:
        return len(self.totals.key)

    def key(self, row: int) -> Hashable:
        return int(self.totals.key[row])

    def name_cell(self, key: int) -> Cell:
        raise NotImplementedError

    def top_line(self, row: int) -> Frame | None:
        """Where choosing the row takes the source pane."""
        return None

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        totals = self.totals
        if column == MEAN:
            return totals.total_ps / np.maximum(totals.instructions, 1)
        by_column = {
            NAME: totals.key,
            TIME: totals.time_ps,
            CRITICAL: totals.critical_ps,
            WAIT: totals.wait_ps,
            COUNT: totals.instructions,
            TOTAL: totals.total_ps,
        }
        return by_column.get(column, totals.longest_ps)  # names and frames are numbered in sorted order

    def cell(self, row: int, column: int) -> Cell:
        totals = self.totals
        if column == NAME:
            return self.name_cell(int(totals.key[row]))
        if column == TIME:
            work_ps = self.figures.lines.work_ps
            return cells.share(int(totals.time_ps[row]) / work_ps) if totals.time_ps[row] else cells.EMPTY
        if column == CRITICAL:
            path_ps = self.figures.lines.path_ps
            return (
                cells.share(int(totals.critical_ps[row]) / path_ps if path_ps else None)._replace(bar=None)
                if path_ps is None or totals.critical_ps[row]
                else cells.EMPTY
            )
        if column == WAIT:
            share = (
                cells.share(int(totals.wait_ps[row]) / self.figures.lines.wait_ps)
                if totals.wait_ps[row]
                else cells.EMPTY
            )
            return share._replace(bar=None)
        if column == COUNT:
            return cells.count(int(totals.instructions[row]))
        if column == MAX and not totals.knows_longest[row]:
            return cells.duration(None)
        time_ps = int(totals.longest_ps[row] if column == MAX else totals.total_ps[row])
        return cells.duration(time_ps / max(1, int(totals.instructions[row])) if column == MEAN else time_ps)


class LineRanking(Ranking):
    def name_cell(self, key: int) -> Cell:
        if key == NO_LINE:
            return Cell(_("No line of yours"), tip=_("Start-up code, or code built without -g."), is_muted=True)
        frame = self.figures.attribution.frames[key]
        code = self.figures.profile.code.line(frame)
        if code and len(self.figures.attribution.user_files) == 1:
            return Cell(f"{frame.line}  {phrases.without_namespaces(code)}", tip=f"{frame}\n{code}", elides_end=True)
        return Cell(frame.short, tip=f"{frame}\n{code}".strip())

    def cell(self, row: int, column: int) -> Cell:
        cell = super().cell(row, column)
        if column == TIME and cell.text and self.totals.inferred_ps[row]:
            return cell._replace(text=phrases.INFERRED_MARK + cell.text, tip=phrases.inferred_explanation())
        return cell

    def top_line(self, row: int) -> Frame | None:
        key = int(self.totals.key[row])
        return None if key == NO_LINE else self.figures.attribution.frames[key]


class NameRanking(Ranking):
    def name_cell(self, key: int) -> Cell:
        return Cell(self.figures.attribution.timeline.sites.names[key] or _("(no name)"))

    def has_children(self, row: int) -> bool:
        return bool(self.figures.attribution.frames)

    def children(self, row: int) -> LineRanking:
        return LineRanking(self.figures, self.figures.lines_of_name(int(self.totals.key[row])))

    def top_line(self, row: int) -> Frame | None:
        lines = self.children(row)
        return next(filter(None, map(lines.top_line, range(len(lines)))), None)


class AddressRanking(Ranking):
    def name_cell(self, key: int) -> Cell:
        timeline = self.figures.attribution.timeline
        return Cell(f"{phrases.site_address(timeline, key)}   {phrases.site_name(timeline, key)}")

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        if column == NAME:
            return np.take(self.figures.attribution.timeline.sites.address, self.totals.key)
        return super().sort_keys(column)
