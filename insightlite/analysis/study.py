"""All that is worked out about one whole run, for a report or a comparison."""

from collections.abc import Callable
from dataclasses import dataclass

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.figures import Figures, figures_of, with_critical_time
from insightlite.analysis.findings.diagnosis import Diagnosis, diagnose
from insightlite.analysis.lines import LineCosts, line_costs_of_table
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING
from insightlite.support.errors import never_cancel


@dataclass(frozen=True, eq=False)
class Study:
    profile: Profile
    figures: Figures | None  # of the timeline
    lines: LineCosts
    diagnosis: Diagnosis


def study_of(
    profile: Profile,
    choices: CodeChoices,
    checkpoint: Callable[[], None] = never_cancel,
    diagnosis: Diagnosis | None = None,
) -> Study:
    """`diagnosis` spares the work, if it is at hand."""
    attribution = Attribution(profile.timeline, choices) if profile.timeline else None
    diagnosis = diagnosis or diagnose(profile, attribution, checkpoint)
    figures = figures_of(profile, attribution, EVERYTHING, checkpoint) if attribution else None
    if figures and diagnosis.path:
        figures = with_critical_time(figures, diagnosis.path)
    return Study(profile, figures, best_lines(profile, figures, choices), diagnosis)


def best_lines(profile: Profile, figures: Figures | None, choices: CodeChoices) -> LineCosts:
    """From the trace if that has stacks, or else from the profile's own table."""
    table = profile.code.line_table
    if figures and (figures.attribution.timeline.has_stacks or not table):
        return figures.lines
    return line_costs_of_table(table, Ownership.of_tables(profile.code, choices)) if table else LineCosts([], 0)
