"""The list of panes: where each goes, and for which profiles. A pane with nothing to show steps aside."""

import importlib
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from insightlite.gui.panes.pane import Pane
from insightlite.gui.state.services import Services
from insightlite.model.profile import Events, Profile
from insightlite.support.i18n import N_


class DockArea(Enum):
    """
    LEFT | MAIN | SIDE
    --- BELOW --| SIDE_BELOW
    ------- BOTTOM -------
    """

    LEFT = auto()
    MAIN = auto()
    BELOW = auto()
    SIDE = auto()
    SIDE_BELOW = auto()
    BOTTOM = auto()


class PaneSpec(NamedTuple):
    title: str
    maker: str  # imported on first use: pyqtgraph alone would hold the first window back by a quarter
    place: DockArea
    applies: Callable[[Profile], object]
    is_optional: bool = False  # closed until it is asked for

    def make(self, services: Services) -> Pane:
        """On the GUI thread only. PySide can crash if a Qt class is defined on another."""
        module, _dot, name = self.maker.rpartition(".")
        pane: type[Pane] = getattr(importlib.import_module(f"insightlite.gui.panes.{module}"), name)
        return pane(services)


def _is_traced(profile: Profile) -> bool:
    return bool(profile.timeline) or profile.is_preview


def _has_instructions(profile: Profile) -> bool:
    return _is_traced(profile) and profile.events is Events.INSTRUCTIONS


def _is_of_one_kernel(profile: Profile) -> bool:
    return profile.is_one_kernel or profile.is_preview


def _has_timed_launches(profile: Profile) -> bool:
    return profile.launches is not None and profile.launches.rows is not None


def _has_code(profile: Profile) -> bool:
    if profile.board:
        code = profile.code
        return bool(code.line_table or code.instruction_table or (profile.timeline and profile.timeline.has_stacks))
    return _has_instructions(profile) or bool(profile.untraced)


def _lists_kernels(profile: Profile) -> bool:
    return bool(profile.launches) and not profile.benchmarks


def _has_lines(profile: Profile) -> bool:
    table = profile.code.line_table
    return bool((table and table.lines) or (profile.timeline and profile.timeline.has_stacks))


# Panes of one place share it as tabs, the first on top.
# fmt: off
_OF_ONE = {
    "profiles": PaneSpec(N_("Profiles"), "profiles.pane.ProfilesPane", DockArea.LEFT, lambda p: True),
    "details": PaneSpec(N_("Details"), "details.pane.DetailsPane", DockArea.MAIN, lambda p: p.board),
    "launches": PaneSpec(N_("Launches"), "launches.pane.LaunchesPane", DockArea.MAIN,
                         lambda p: _lists_kernels(p) and not p.timeline),
    "models": PaneSpec(N_("Models"), "tables.models_pane.ModelsPane", DockArea.MAIN, lambda p: p.benchmarks),
    "timeline": PaneSpec(N_("Timeline"), "timeline.pane.TimelinePane", DockArea.MAIN, _is_traced),
    "untraced": PaneSpec(N_("Untraced cores"), "tables.panes.UntracedPane", DockArea.MAIN, lambda p: p.untraced),
    "findings": PaneSpec(N_("Findings"), "findings.pane.FindingsPane", DockArea.SIDE,
                         lambda p: (p.can_be_diagnosed and not p.kept) or p.is_preview),
    "device": PaneSpec(N_("Device time"), "launches.device_pane.DevicePane", DockArea.SIDE, _has_timed_launches),
    "path": PaneSpec(N_("Critical path"), "tasks.panes.PathPane", DockArea.SIDE, lambda p: p.is_task_graph),
    "task-gains": PaneSpec(N_("What if"), "tasks.panes.TaskGainsPane", DockArea.SIDE, lambda p: p.is_task_graph),
    "summary": PaneSpec(N_("Summary"), "summary.pane.SummaryPane", DockArea.SIDE,
                        lambda p: (_is_traced(p) and p.events is not Events.TASKS) or p.board or _lists_kernels(p)),
    "load": PaneSpec(N_("Load"), "tables.panes.LoadPane", DockArea.SIDE, lambda p: p.events is Events.TASKS),
    "search": PaneSpec(N_("Search"), "search.pane.SearchPane", DockArea.SIDE, _is_traced, True),
    "instructions": PaneSpec(N_("Addresses"), "code_tables.instructions_pane.InstructionsPane", DockArea.SIDE,
                             _has_code, True),
    "executions": PaneSpec(N_("Executions"), "code_tables.executions_pane.ExecutionsPane", DockArea.SIDE,
                           _is_traced, True),
    "calls": PaneSpec(N_("Calls"), "code_tables.calls_pane.CallsPane", DockArea.SIDE, _has_instructions, True),
    "source": PaneSpec(N_("Source"), "source.pane.SourcePane", DockArea.BELOW, _has_code),
    "cores": PaneSpec(N_("Cores"), "cores.pane.CoresPane", DockArea.BELOW,
                      lambda p: _has_instructions(p) and not p.board),
    "flame": PaneSpec(N_("Flame graph"), "flame.pane.FlamePane", DockArea.BELOW,
                      lambda p: _has_instructions(p) and _has_lines(p) and not p.board),
    "application": PaneSpec(N_("Launches"), "launches.pane.LaunchesPane", DockArea.BELOW, _has_timed_launches),
    "names": PaneSpec(N_("By name"), "hotspots.names_pane.NamesPane", DockArea.BELOW,
                      lambda p: p.timeline and not (_has_instructions(p) or _has_timed_launches(p))),
    "kernels": PaneSpec(N_("Launches"), "launches.pane.LaunchesPane", DockArea.BELOW,
                        lambda p: p.launches and p.launches.metrics and p.timeline and not _has_timed_launches(p)),
    "host": PaneSpec(N_("Host"), "launches.pane.HostPane", DockArea.BELOW, lambda p: p.host),
    "whatif": PaneSpec(N_("What if"), "what_if.pane.WhatIfPane", DockArea.SIDE_BELOW,
                       lambda p: _is_of_one_kernel(p) and not p.board),
    "hotspots": PaneSpec(N_("Hot spots"), "hotspots.pane.HotSpotsPane", DockArea.SIDE_BELOW, _has_instructions),
    "instruction": PaneSpec(N_("Event"), "instruction.pane.InstructionPane", DockArea.SIDE_BELOW, _is_traced),
    "audit": PaneSpec(N_("Audit"), "audit.pane.AuditPane", DockArea.SIDE_BELOW,
                      lambda p: _is_of_one_kernel(p) and not p.board),
    "launch": PaneSpec(N_("Launch"), "launches.record_pane.RecordPane", DockArea.SIDE_BELOW,
                       lambda p: p.launches and p.launches.fields),
    "kept": PaneSpec(N_("Deleted run"), "history.kept_pane.KeptPane", DockArea.MAIN, lambda p: p.kept),
}
# While a run is compared with the baseline. Each must apply to both.
_OF_TWO = {
    "figure-changes": PaneSpec(N_("Figures"), "compare.board_panes.FigureChangesPane", DockArea.MAIN,
                               lambda p: p.board or p.benchmarks),
    "timelines": PaneSpec(N_("Timelines"), "compare.timelines_pane.TimelinesPane", DockArea.MAIN,
                          lambda p: p.timeline),
    "changes": PaneSpec(N_("Changes"), "compare.changes_pane.ChangesPane", DockArea.SIDE, lambda p: True),
    "rooflines": PaneSpec(N_("Roofline"), "compare.board_panes.RooflinesPane", DockArea.BELOW, lambda p: p.board),
    "diff": PaneSpec(N_("Source"), "compare.diff_pane.DiffPane", DockArea.BOTTOM,
                     lambda p: _has_lines(p) or (p.kept and p.kept.lines)),
    "finding-changes": PaneSpec(N_("Findings"), "compare.findings_pane.FindingChangesPane", DockArea.SIDE,
                                lambda p: p.can_be_diagnosed),
}
# fmt: on
PANES = {**_OF_ONE, **_OF_TWO}


def place_of(name: str, active: tuple[str, ...]) -> DockArea:
    """The findings share their place with no other pane, so that nothing covers them."""
    place = PANES[name].place
    return DockArea.SIDE_BELOW if place is DockArea.SIDE and name != "findings" and "findings" in active else place


def panes_for(profile: Profile | None, baseline: Profile | None = None) -> tuple[str, ...]:
    if profile and baseline:
        has_roofline = any(side.board and side.board.rooflines for side in (profile, baseline))
        names = (name for name, spec in _OF_TWO.items() if spec.applies(profile) and spec.applies(baseline))
        kept = ["kept"] if profile.kept or baseline.kept else []
        return "profiles", *kept, *(name for name in names if name != "rooflines" or has_roofline)
    return tuple(name for name, spec in _OF_ONE.items() if spec.applies(profile)) if profile else ("profiles",)
