"""Kernels, and under each its launches."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.kernels import LaunchTotals, by_kernel, by_launch, of_all
from insightlite.model.launches import Launches
from insightlite.output import board_phrases, cells, phrases
from insightlite.output.launch_tables import busiest_text, main_metrics, metric_column
from insightlite.output.palette import pipe_colour
from insightlite.output.rows import Cell, Column, Rows
from insightlite.support.i18n import _

NAME, SHARE, COUNT, TOTAL, MEAN, MIN, MAX, BUSIEST = range(8)


def columns(totals: LaunchTotals) -> list[Column]:
    return [
        Column(_("Kernel / launch"), ""),
        Column(_("Share"), _("Of all launches' durations added up."), "%"),
        Column(_("Count"), _("Launches.")),
        Column(_("Total"), _("Their durations added up."), "µs"),
        Column(_("Mean"), _("Total over count."), "µs"),
        Column(_("Min"), _("The shortest launch."), "µs"),
        Column(_("Max"), _("The longest launch."), "µs"),
        Column(_("Busiest pipe"), board_phrases.scalar_caveat()),
        *map(metric_column, main_metrics(totals)),
    ]


@dataclass(frozen=True, eq=False)
class LaunchFigures:
    launches: Launches
    whole: LaunchTotals
    kernels: LaunchTotals
    singles: LaunchTotals
    searched: list[str]  # by kernel, in lower case

    @staticmethod
    def of(launches: Launches) -> "LaunchFigures":
        names = [kernel.lower() for kernel in launches.kernels]
        return LaunchFigures(launches, of_all(launches), by_kernel(launches), by_launch(launches), names)

    def launch_name(self, launch: int) -> str:
        if self.launches.runs:
            parts = self.launches.runs[launch].shown().parts
            stamped = [i for i, part in enumerate(parts) if phrases.folder_label(part) != part]
            own = parts[stamped[-1] - 1 :] if stamped else parts[-2:]
            return "/".join(
                phrases.folder_label(p) for p in own if p != self.launches.kernels[self.launches.kernel[launch]]
            )
        return _("Launch {number:,}").format(number=launch + 1)


class LaunchRows(Rows):
    """`chosen` are kernels, or else launches."""

    def __init__(self, figures: LaunchFigures, chosen: NDArray[np.intp], are_kernels: bool) -> None:
        self.figures, self.chosen, self.are_kernels = figures, chosen, are_kernels
        self.totals = figures.kernels if are_kernels else figures.singles

    def __len__(self) -> int:
        return len(self.chosen)

    def key(self, row: int) -> Hashable:
        return int(self.chosen[row])

    def name(self, row: int) -> str:
        index = int(self.chosen[row])
        return self.figures.launches.kernels[index] if self.are_kernels else self.figures.launch_name(index)

    def launches_of(self, row: int) -> NDArray[np.intp]:
        return (
            np.flatnonzero(self.figures.launches.kernel == self.chosen[row]) if self.are_kernels else self.chosen[[row]]
        )

    def cell(self, row: int, column: int) -> Cell:
        index = int(self.chosen[row])
        if column == NAME:
            return Cell(self.name(row))
        if column > BUSIEST:
            return cells.of_field(main_metrics(self.totals)[column - BUSIEST - 1], index)
        if column == BUSIEST:
            busiest = self.totals.busiest(index)
            text = busiest_text(self.totals, index)
            return Cell(text, busiest[1], pipe_colour(busiest[0].pipe)) if busiest else Cell(text, is_muted=True)
        if not self.are_kernels and column not in (SHARE, TOTAL):
            return cells.EMPTY
        value = float(self._values(column)[index])
        return (
            cells.share(value)
            if column == SHARE
            else cells.count(value)
            if column == COUNT
            else cells.microseconds(value)
        )

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        return self.chosen if column == NAME else self._values(column)[self.chosen]

    def _values(self, column: int) -> NDArray[Any]:
        totals = self.totals
        if column > BUSIEST:
            return main_metrics(totals)[column - BUSIEST - 1].values
        if column == BUSIEST:
            return np.fmax.reduce([np.full(len(totals.count), np.nan), *totals.ratios.values()])  # type: ignore[no-any-return]
        return (totals.share, totals.count, totals.total_us, totals.mean_us, totals.min_us, totals.max_us)[column - 1]

    def has_children(self, row: int) -> bool:
        return (
            self.are_kernels and not self.figures.launches.summaries and bool(self.totals.count[self.chosen[row]] > 1)
        )

    def children(self, row: int) -> Rows:
        return LaunchRows(self.figures, self.launches_of(row), are_kernels=False)
