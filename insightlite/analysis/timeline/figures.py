"""Everything that the panes and commands show about one selection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.path import CriticalPath
from insightlite.analysis.timeline.barriers import Barriers, barriers_in, cycles_by_entry, with_barrier_times
from insightlite.analysis.timeline.lines import LineCosts, line_costs
from insightlite.analysis.timeline.pipes import Summary, summarise
from insightlite.analysis.timeline.tally import Tally, Totals, tally
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.support.errors import never_cancel


@dataclass(frozen=True, eq=False)
class SelectionFigures:
    profile: Profile
    selection: Selection
    attribution: Attribution
    summary: Summary
    tally: Tally
    ranked: Tally  # without stub cores, unless the selection has no others
    lines: LineCosts
    by_line: Totals  # keyed by frame id
    by_name: Totals  # keyed by name id
    by_site: Totals
    barriers: Barriers

    def lines_of_name(self, name: int) -> Totals:
        part = self.ranked.where(self.attribution.timeline.sites.name[self.ranked.site] == name)
        return _totals(self.profile, part, part.line)

    def tally_of_core(self, group: int | None) -> Tally:
        """None is all working cores."""
        if group is None:
            return self.ranked
        return self.tally.where(np.isin(self.tally.lane, self.attribution.timeline.lanes_of_group[group]))

    def names_of_lanes(self, lanes: tuple[int, ...]) -> Totals:
        part = self.tally.where(np.isin(self.tally.lane, lanes))
        return _totals(self.profile, part, self.attribution.timeline.sites.name[part.site])


def figures_of(
    profile: Profile, attribution: Attribution, selection: Selection, checkpoint: Callable[[], None] = never_cancel
) -> SelectionFigures:
    summary = summarise(attribution.timeline, selection, checkpoint)
    counted = with_barrier_times(profile, tally(attribution, selection, checkpoint))
    return _regrouped(profile, attribution, selection, summary, counted, None)


def with_critical_time(figures: SelectionFigures, path: CriticalPath) -> SelectionFigures:
    selection = figures.selection
    path_ps = int(np.diff(path.edges_ps[[0, -1]].clip(selection.from_ps, selection.to_ps))[0])
    counted = figures.tally.with_path(path, selection)
    return _regrouped(figures.profile, figures.attribution, selection, figures.summary, counted, path_ps)


def _regrouped(
    profile: Profile,
    attribution: Attribution,
    selection: Selection,
    summary: Summary,
    counted: Tally,
    path_ps: int | None,
) -> SelectionFigures:
    timeline = attribution.timeline
    is_stub = np.array([timeline.groups[lane.group].is_stub for lane in timeline.lanes], np.bool_)
    ranked = counted.where(~is_stub[counted.lane]) if summary.working_cores and is_stub.any() else counted
    return SelectionFigures(
        profile=profile,
        selection=selection,
        attribution=attribution,
        summary=summary,
        tally=counted,
        ranked=ranked,
        lines=line_costs(profile, attribution, selection, ranked, path_ps),
        by_line=_totals(profile, ranked, ranked.line),
        by_name=_totals(profile, ranked, timeline.sites.name[ranked.site]),
        by_site=_totals(profile, ranked, ranked.site),
        barriers=barriers_in(profile, selection),
    )


def _totals(profile: Profile, counted: Tally, keys: NDArray[Any]) -> Totals:
    totals = counted.by(keys, cycles_by_entry(profile, counted))
    has_waits = profile.timeline and profile.timeline.has_waits
    return totals if has_waits else totals._replace(wait_ps=np.full(len(totals.key), np.nan))


def line_costs_of_core(profile: Profile, figures: SelectionFigures, group: int) -> LineCosts:
    selection = figures.selection
    lanes = [lane for lane in figures.attribution.timeline.lanes_of_group[group] if selection.has_lane(lane)]
    narrowed = Selection(frozenset(lanes), selection.from_ps, selection.to_ps)
    return line_costs(
        profile,
        figures.attribution,
        narrowed,
        figures.tally_of_core(group),
        figures.lines.path_ps,
    )
