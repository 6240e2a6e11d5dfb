"""Everything that the panes and commands show about one selection."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.lines import LineCosts, line_costs
from insightlite.analysis.pipes import Summary, summarise
from insightlite.analysis.tally import Tally, Totals, tally
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.support.errors import never_cancel


@dataclass(frozen=True, eq=False)
class Figures:
    profile: Profile
    selection: Selection
    attribution: Attribution
    summary: Summary
    tally: Tally
    lines: LineCosts
    by_line: Totals  # keyed by frame id
    by_name: Totals  # keyed by name id
    by_site: Totals

    def lines_of_name(self, name: int) -> Totals:
        part = self.tally.where(self.attribution.timeline.sites.name[self.tally.site] == name)
        return part.by(part.line)

    def names_of_lanes(self, lanes: tuple[int, ...]) -> Totals:
        part = self.tally.where(np.isin(self.tally.lane, lanes))
        return part.by(self.attribution.timeline.sites.name[part.site])


def figures_of(
    profile: Profile, attribution: Attribution, selection: Selection, checkpoint: Callable[[], None] = never_cancel
) -> Figures:
    counted = tally(attribution, selection, checkpoint)
    return Figures(
        profile=profile,
        selection=selection,
        attribution=attribution,
        summary=summarise(attribution.timeline, selection, checkpoint),
        tally=counted,
        lines=line_costs(profile, attribution, selection, counted),
        by_line=counted.by(counted.line),
        by_name=counted.by(attribution.timeline.sites.name[counted.site]),
        by_site=counted.by(counted.site),
    )


def line_costs_of_core(profile: Profile, figures: Figures, group: int) -> LineCosts:
    selection = figures.selection
    lanes = [lane for lane in figures.attribution.timeline.lanes_of_group[group] if selection.has_lane(lane)]
    narrowed = Selection(frozenset(lanes), selection.from_ps, selection.to_ps)
    return line_costs(profile, figures.attribution, narrowed, figures.tally.where(np.isin(figures.tally.lane, lanes)))
