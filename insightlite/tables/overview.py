"""Which parts of a profile a summary shows."""

from functools import cached_property

from insightlite.analysis.launches.by_name import by_name
from insightlite.analysis.scope import Scope, selection_of, sub_blocks_in
from insightlite.analysis.timeline.pipes import Summary, summarise
from insightlite.model.profile import Events, Profile
from insightlite.model.selection import EVERYTHING
from insightlite.tables.benchmarks import benchmarks_table
from insightlite.tables.launches import host_table, kernels_table, names_table, unit_metrics_table
from insightlite.tables.pipes import task_load_table, untraced_table
from insightlite.tables.table import Table


class Overview:
    """`many` is the table of all the runs that were found, of which `profile` is the newest."""

    def __init__(self, profile: Profile, scope: Scope, many: Profile | None = None) -> None:
        self.profile, self.listed = profile, many if many and not profile.launches else profile
        self.sub_blocks = sub_blocks_in(profile, scope)
        self.selection = selection_of(profile, scope) if self.sub_blocks is None else EVERYTHING
        self._timeline = profile.timeline if self.sub_blocks is None else None

    @cached_property
    def summary(self) -> Summary | None:
        return summarise(self._timeline, self.selection) if self._timeline else None

    def launches(self) -> Table | None:
        """Of kernels or models; or else a timeline's events by name."""
        profile = self.profile
        has_own_table = self.selection == EVERYTHING and (profile.launches or profile.host)
        if profile.timeline and profile.events is not Events.INSTRUCTIONS and not has_own_table:
            return names_table(by_name(profile.timeline, self.selection))
        if self.listed.benchmarks:
            return benchmarks_table(self.listed)
        return kernels_table(self.listed.launches) if self.listed.launches else None

    def other_tables(self) -> list[Table]:
        """All but the pipe ratios."""
        profile, launches = self.profile, self.listed.launches
        tables = [
            self.launches(),
            unit_metrics_table(launches) if launches else None,
            host_table(profile.host) if profile.host else None,
            task_load_table(self.summary) if self.summary and profile.events is Events.TASKS else None,
            untraced_table(profile),
        ]
        return [table for table in tables if table]
