"""The findings, and the critical path that they rest on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding
from insightlite.model.fields import Unit
from insightlite.model.profile import Profile
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US, Timeline, in_us
from insightlite.support.i18n import _
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import finding_phrases, numbers


def findings_table(profile: Profile, diagnosis: Diagnosis, findings: Sequence[Finding]) -> Table:
    column = ColumnsOf(findings)

    def addresses(finding: Finding) -> list[str]:
        known = profile.timeline.sites.address[list(finding.sites)].tolist() if profile.timeline else []
        return [hex(address) for address in known if address != NO_ADDRESS]

    def lines(finding: Finding) -> list[str]:
        return [str(finding.frame)] if finding.frame else [str(frame) for frame, _share in finding.frames]

    columns = [
        column("rule", "", Unit.TEXT, lambda finding: finding.rule.id),
        column("severity", "", Unit.TEXT, lambda finding: finding_phrases.severity_of(diagnosis, finding)),
        column("file", "", Unit.TEXT, lambda finding: finding.frame and finding.frame.file),
        column("line", "", Unit.INDEX, lambda finding: finding.frame and finding.frame.line),
        column("gain_us", "", Unit.US, lambda finding: in_us(finding.gain_ps)),
        column("title", "", Unit.TEXT, finding_phrases.title_of),
        column("evidence", "", Unit.TEXT, lambda finding: finding_phrases.formatted(finding.evidence)),
        column("fix", "", Unit.TEXT, finding_phrases.fix_of),
        column("addresses", "", Unit.TEXT, addresses),
        column("gain_kind", "", Unit.TEXT, finding_phrases.gain_kind),
        column("lines", "", Unit.TEXT, lines),
        column("kernel", "", Unit.TEXT, lambda finding: finding.kernel or None),
        column("shape", "", Unit.TEXT, lambda finding: finding.shape or None),
        column("command", "", Unit.TEXT, lambda finding: finding.command or None),
    ]
    return Table(columns)


def critical_path_table(timeline: Timeline | None, path: CriticalPath | None) -> Table:
    """A row for each stretch on one pipe. One that nothing explains has no core and no pipe."""
    lanes, from_ps, to_ps = path.segments if path else np.zeros((3, 0), np.intp)
    named = [(timeline.groups[lane.group].name, lane.name) for lane in timeline.lanes] if timeline else []
    cores, pipes = np.array([*named, (None, None)], object)[np.where(lanes == UNEXPLAINED, len(named), lanes)].T
    origin_us = timeline.origin_us if timeline else 0

    def instant(key: str, title: str, time_ps: NDArray[Any]) -> Column:
        time_us = origin_us + time_ps / PS_PER_US
        return Column(key, title, Unit.US, time_us, cell=lambda row: Cell(numbers.instant(time_us[row])))

    columns = [
        Column("core", _("Core"), Unit.TEXT, cores),
        Column("pipe", _("Pipe"), Unit.TEXT, pipes),
        instant("start_us", _("Start"), from_ps),
        instant("end_us", _("End"), to_ps),
    ]
    return Table(columns, title=_("Critical path"))
