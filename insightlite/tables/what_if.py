"""What a replay predicts: for each line, and for the findings' fixes in turn."""

from collections.abc import Sequence

from insightlite.analysis.what_if.line_gains import Gain
from insightlite.analysis.what_if.plan import Step
from insightlite.model.fields import Unit
from insightlite.model.profile import Profile
from insightlite.model.timeline import in_us
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import ColumnsOf, Table
from insightlite.wording import finding_phrases, numbers, phrases
from insightlite.wording.palette import PREDICTED_COLOUR
from insightlite.wording.what_if_phrases import rounded


def saving_cell(time_ps: int | None, span_ps: int) -> Cell:
    if time_ps is None:
        return Cell(numbers.MISSING, tip=_("Not replayed. It is at most the critical time."), is_muted=True)
    share = time_ps / span_ps
    text = f"{rounded(time_ps)} ({numbers.percent(share)})" if time_ps else "0"
    return Cell(text, share, PREDICTED_COLOUR, is_muted=not time_ps, value=in_us(time_ps))


def gains_table(profile: Profile, gains: Sequence[Gain]) -> Table:
    """Of lines; for a kernel with none, of addresses. The row keys are the gains."""
    timeline, column = profile.timeline, ColumnsOf(gains)
    assert timeline

    def place(gain: Gain) -> Cell:
        if gain.frame:
            code = phrases.without_namespaces(profile.code.line(gain.frame))
            return Cell(f"{gain.frame.short}  {code}".strip(), tip=str(gain.frame), elides_end=True)
        return Cell(f"{phrases.site_address(timeline, gain.site or 0)}  {phrases.site_name(timeline, gain.site or 0)}")

    if any(gain.site is not None for gain in gains):
        names = [
            column("address", _("Address"), Unit.ADDRESS, lambda g: int(timeline.sites.address[g.site]), cell=place),
            column("name", "", Unit.TEXT, lambda gain: phrases.site_name(timeline, gain.site or 0)),
        ]
    else:
        names = [
            column("file", _("Line"), Unit.TEXT, lambda gain: gain.frame and gain.frame.file, cell=place),
            column("line", "", Unit.INDEX, lambda gain: gain.frame and gain.frame.line),
        ]
    figures = [
        column(
            "critical_us",
            _("Critical"),
            Unit.US,
            lambda gain: in_us(gain.critical_ps),
            phrases.critical_explanation(),
            lambda gain: cells.quiet_share(gain.critical_ps / gain.span_ps)._replace(value=in_us(gain.critical_ps)),
        ),
        column(
            "gain_at_2x_us",
            _("Gain at 2×"),
            Unit.US,
            lambda gain: in_us(gain.at_2x_ps),
            at_2x_explanation(),
            lambda gain: saving_cell(gain.at_2x_ps, gain.span_ps),
        ),
        column(
            "gain_if_free_us",
            _("Gain if free"),
            Unit.US,
            lambda gain: in_us(gain.if_free_ps),
            if_free_explanation(),
            lambda gain: saving_cell(gain.if_free_ps, gain.span_ps),
        ),
    ]
    shown = (names[0].key, *(figure.key for figure in figures))
    return Table([*names, *figures], shown, _("Predicted gains"), row_keys=list(gains))


def at_2x_explanation() -> str:
    return _("Predicted: how much shorter the run would be if this alone ran twice as fast.")


def if_free_explanation() -> str:
    return _(
        "Predicted: how much shorter the run would be if this alone took no time, and no place in its queue. "
        "Its flags and barriers stay."
    )


def plan_table(steps: Sequence[Step]) -> Table:
    """The row keys are the rules' ids."""
    column = ColumnsOf(steps)

    def title(step: Step) -> Cell:
        place = f"{step.finding.frame.short}  " if step.finding.frame else ""
        text = f"{steps.index(step) + 1}. {place}{finding_phrases.title_of(step.finding)}"
        return Cell(text, tip=finding_phrases.fix_of(step.finding), elides_end=True)

    columns = [
        column("rule", _("Fix"), Unit.TEXT, lambda step: step.finding.rule.id, cell=title),
        column("file", "", Unit.TEXT, lambda step: step.finding.frame and step.finding.frame.file),
        column("line", "", Unit.INDEX, lambda step: step.finding.frame and step.finding.frame.line),
        column(
            "gain_us",
            _("Gain"),
            Unit.US,
            lambda step: in_us(step.gain_ps),
            _("Predicted, beyond the fixes above it."),
            lambda step: saving_cell(step.gain_ps, step.after.before_ps),
        ),
        column(
            "after_us",
            _("Time after"),
            Unit.US,
            lambda step: in_us(step.after.after_ps),
            _("Predicted, with the fixes above it."),
            lambda step: Cell("≈" + rounded(step.after.after_ps), value=in_us(step.after.after_ps)),
        ),
        column(
            "bound",
            _("Bound then"),
            Unit.TEXT,
            lambda step: step.after.bound,
            _("The pipe with most of the predicted critical path."),
        ),
    ]
    shown = ("rule", "gain_us", "after_us", "bound")
    return Table(columns, shown, _("Predicted plan"), row_keys=[step.finding.rule.id for step in steps])
