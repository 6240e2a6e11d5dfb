"""Which parts of a profile a summary shows."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from insightlite.analysis.launches.by_name import by_name
from insightlite.analysis.launches.device_time import devices_of
from insightlite.analysis.launches.groups import By, grouped, grouped_in
from insightlite.analysis.scope import Scope, selection_of, sub_blocks_in
from insightlite.analysis.timeline.pipes import Summary, summarise
from insightlite.model.profile import Events, Profile
from insightlite.model.selection import EVERYTHING
from insightlite.support.i18n import _
from insightlite.tables.applications import device_time_table
from insightlite.tables.benchmarks import benchmarks_table
from insightlite.tables.launches import GroupsTable, groups_table, host_table, names_table, unit_metrics_table
from insightlite.tables.pipes import task_load_table, untraced_table
from insightlite.tables.table import Table


class Overview:
    """`many` is the table of all the runs that were found, of which `profile` is the newest."""

    def __init__(self, profile: Profile, scope: Scope, many: Profile | None = None, by: By = By.NAME) -> None:
        self._by = by
        self.profile, self.listed = profile, many if many and not profile.launches else profile
        self.sub_blocks = sub_blocks_in(profile, scope)
        self.selection = selection_of(profile, scope) if self.sub_blocks is None else EVERYTHING
        is_a_table = profile.launches and profile.launches.is_main and self.selection == EVERYTHING
        self._timeline = profile.timeline if self.sub_blocks is None and not is_a_table else None

    @cached_property
    def summary(self) -> Summary | None:
        return summarise(self._timeline, self.selection) if self._timeline else None

    def launches(self) -> Table | None:
        """Of kernels or models; or else a timeline's events by name."""
        profile = self.profile
        if profile.timeline and profile.launches and profile.launches.rows is not None:
            return groups_table(grouped_in(profile.launches, self._by, profile.timeline, self.selection))
        has_own_table = self.selection == EVERYTHING and (profile.launches or profile.host)
        if profile.timeline and profile.events is not Events.INSTRUCTIONS and not has_own_table:
            return names_table(by_name(profile.timeline, self.selection))
        if self.listed.benchmarks:
            return benchmarks_table(self.listed)
        return groups_table(grouped(self.listed.launches, self._by)) if self.listed.launches else None

    def device_time(self) -> Table | None:
        devices = devices_of(self.profile.launches, self.profile.timeline) if self.selection == EVERYTHING else []
        return device_time_table(devices) if devices else None

    def other_tables(self) -> list[Table]:
        """All but the pipe ratios."""
        profile, launches = self.profile, self.listed.launches
        tables = [
            self.device_time(),
            *_collectives_apart(self.launches()),
            unit_metrics_table(launches) if launches else None,
            host_table(profile.host) if profile.host else None,
            task_load_table(self.summary) if self.summary and profile.events is Events.TASKS else None,
            untraced_table(profile),
        ]
        return [table for table in tables if table]


def _collectives_apart(table: Table | None) -> list[Table | None]:
    if not (isinstance(table, GroupsTable) and table.are_collectives.any()):
        return [table]
    compute, collectives = (table.take(np.flatnonzero(table.are_collectives == is_it)) for is_it in (False, True))
    shown = [key for key in table.shown if key not in ("busiest_pipe", "shape")]
    return [compute, replace(collectives, title=_("Collectives"), note="", shown=shown)]
