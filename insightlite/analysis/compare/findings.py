"""Which findings were fixed, and which are new."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from insightlite.analysis.compare.comparability import incomplete_run
from insightlite.analysis.compare.figures import working_cores
from insightlite.analysis.compare.source_diff import FileDiff
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.rules import bound_line, few_cores, launch_overhead
from insightlite.analysis.rules.application.kernels import WORTH_TUNING
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import UNTRUSTWORTHY, Finding, Rule
from insightlite.model.code import Frame


class Status(Enum):
    NEW = "new"
    FIXED = "fixed"
    UNCHANGED = "unchanged"  # it is in both runs, whatever its size
    UNKNOWN = "unknown"  # the other run could not have shown it


class FindingChange(NamedTuple):
    status: Status
    before: Finding | None
    after: Finding | None

    @property
    def finding(self) -> Finding:
        finding = self.after or self.before
        assert finding
        return finding


def finding_changes(before: Analysis, after: Analysis, diffs: Sequence[FileDiff]) -> list[FindingChange]:
    """The profiles' warnings are shown apart, and a line or a kernel that sets the pace is no fault to fix."""
    old, new = (
        [f for f in analysis.diagnosis().findings if f.rule not in (UNTRUSTWORTHY, bound_line.RULE, WORTH_TUNING)]
        for analysis in (before, after)
    )
    changes = []
    for must_share_line in (True, False):
        for finding in list(old):
            place = _place_after(finding.frame, diffs)
            twins = (f for f in new if f.rule is finding.rule and (f.frame == place or not must_share_line))
            if twin := next(twins, None):
                changes.append(FindingChange(Status.UNCHANGED, finding, twin))
                old.remove(finding)
                new.remove(twin)
    is_like = (before.profile.run.kind == "board") == (after.profile.run.kind == "board") and not incomplete_run(
        before.profile, after.profile
    )
    is_longer = (after.profile.duration_us or 0) > (before.profile.duration_us or 0)
    for finding in old:
        # With as many cores at work, the run after only fails to say how many the chip has.
        is_hidden = finding.rule is few_cores.RULE and working_cores(before) == working_cores(after) > 0
        # A fixed cost is a smaller share of a longer run.
        is_hidden |= finding.rule is launch_overhead.RULE and is_longer
        is_fixed = is_like and would_show(after.diagnosis(), finding.rule) and not is_hidden
        changes.append(FindingChange(Status.FIXED if is_fixed else Status.UNKNOWN, finding, None))
    changes += [
        FindingChange(Status.NEW if is_like and would_show(before.diagnosis(), f.rule) else Status.UNKNOWN, None, f)
        for f in new
    ]
    return sorted(changes, key=lambda change: (list(Status).index(change.status), -(change.finding.gain_ps or 0)))


def would_show(diagnosis: Diagnosis, rule: Rule) -> bool:
    problems = (other.rule for other in diagnosis.findings if diagnosis.is_problem(other))
    return rule in diagnosis.checked and not any(rule.id in problem.explains for problem in problems)


def _place_after(frame: Frame | None, diffs: Sequence[FileDiff]) -> Frame | None:
    for diff in diffs:
        if frame and diff.before_file == frame.file and (line := diff.pair_of(frame.line, is_after=False).after):
            return Frame(diff.file, line)
    return None
